"""The sound cards that ALSA has, and the one that speaks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.errors import CompanionError
from companion.devices import diagnosis

_CARD = re.compile(r"^ *(\d+) \[(\S+) *\]: (.*?) - (.*)$", re.MULTILINE)  # number, name, driver, product
_PLAYBACK = re.compile(r"^(\d+)-\d+: .* : playback \d", re.MULTILINE)


@dataclass(frozen=True)
class SoundCard:
    number: int
    name: str  # ALSA's id for it which, unlike the number, does not depend on what else is plugged in
    product: str
    is_usb: bool


def sound_cards() -> list[SoundCard]:
    """Return the cards that can play. A microphone or a webcam is a USB sound card too, but is left out."""
    try:
        cards, devices = (
            (diagnosis.ROOT / "proc/asound" / name).read_text("utf-8", "replace") for name in ("cards", "pcm")
        )
    except OSError:
        return []
    playing = set(map(int, _PLAYBACK.findall(devices)))
    return [
        SoundCard(int(number), name, product, driver == "USB-Audio")
        for number, name, driver, product in _CARD.findall(cards)
        if int(number) in playing
    ]


def choose(cards: Sequence[SoundCard], setting: str) -> SoundCard | None:
    """Return the card that the `speaker` setting names or numbers. With no setting, return the first on USB, if any."""
    if not setting:
        return next((card for card in cards if card.is_usb), None)
    for card in cards:
        if setting.casefold() in (card.name.casefold(), str(card.number)):
            return card
    raise CompanionError(f"There is no sound card called {setting}. Plug it in, or change `speaker`. {listed(cards)}")


def listed(cards: Sequence[SoundCard]) -> str:
    return f"Sound cards: {', '.join(f'{card.name} ({card.product})' for card in cards) or 'none'}."
