"""Enrols at the real pad, with a terminal in place of the OLED and the buttons."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.inputs import Empty, Polled, Pressed, Reading, Tick
from companion.contract.journal import Saved, Write
from companion.contract.names import PAD, Button, Sound
from companion.contract.owner import STOP
from companion.contract.prompt import Message, Screen
from companion.daemon import now_ms
from companion.devices import diagnosis
from companion.devices.buzzer import open_buzzer
from companion.devices.keyboard import Keyboard
from companion.devices.pad import PAUSE_MS, Pad
from companion.devices.plug_in.pad import open_reader
from companion.modes.enrolment.actions import BoxAction
from companion.modes.home import ADD
from companion.modes.mode import DeviceConfig
from companion.packs.typed_toml import folded
from companion.station import Snapshot, Station, words_for
from companion.store.database import Store
from companion.store.errors import StoreError

PLAY = "play"  # the choice that would start a game, which a terminal never does
BUTTONS = {
    **dict.fromkeys(("n", "next"), Button.NEXT),
    **dict.fromkeys(("p", "prev"), Button.PREV),
    **dict.fromkeys(("b", "back"), Button.BACK),
    **dict.fromkeys(("", "ok"), Button.OK),
}
ANSWERS = {"y": "yes", "yes": "yes", "n": "no", "no": "no"}
SIGNS = {"◀▶": "n or p", "◀": "p", "▶": "n", "✓": "Enter", "↩": "b"}
FIRST_POLLS = 4  # enough for a card that was left on the pad to settle, so that it is not learned as the first


class _StoreWithoutGame(Store):
    """A store with its games hidden, so that the station neither resumes nor offers one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.failure: StoreError | None = None

    def load(self) -> Saved:
        return replace(self._store.load(), journal=None)

    def current(self) -> None:
        return None

    def unfinished(self) -> Sequence[int]:
        return ()

    def has_avatars(self) -> bool:
        return False

    def commit(self, writes: Sequence[Write]) -> None:
        try:
            self._store.commit(writes)
        except StoreError as error:
            self.failure = error
            raise


class TerminalEnrolment:
    """Shows the station's enrolment screens as lines of text, and takes typed lines for its buttons.

    It has no clock and reads no keyboard: it is told the time, the pad's readings and what was typed.
    """

    def __init__(
        self,
        config: DeviceConfig,
        store: Store,
        write: Callable[[str], None],
        play: Callable[[Sound], None],
        now_ms: int,
    ) -> None:
        self._write, self._play, self._now_ms = write, play, now_ms
        self._words, self._store = words_for(config.boxes), _StoreWithoutGame(store)
        self._begun = self._stopped = False
        self._sound: Sound | None = None
        self._said = self._hint = ""
        self._station = Station(config, self._store, self._published, now_ms)
        for place in config.layout.wired - {PAD}:  # the hubs are not opened, and the station need not wait for them
            self._station.handle(Polled(place, Empty()), now_ms)

    @property
    def is_awake(self) -> bool:
        return self._station.is_awake

    @property
    def is_finished(self) -> bool:
        """Whether the user has stopped, or the station is back on its first screen, where every action ends."""
        return self._stopped or any(choice.startswith(f"{PLAY}:") for choice in self._screen.keys.options)

    def begin(self, action: BoxAction, box_id: str, card: str = "") -> None:
        """Go from the first screen to the action, by the buttons that a person would press."""
        if action is BoxAction.LEARN:
            self._choose(f"{PLAY}:{box_id}")
        else:
            self._press(Button.BACK)
            if action in (BoxAction.COPY, BoxAction.OWN):
                self._choose(ADD.id)
            self._choose(f"{action}:{box_id}")
        if card:
            self._choose(card)
        self._begun, self._sound = True, None
        self._show()

    def polled(self, reading: Reading, now_ms: int) -> None:
        self._now_ms = now_ms
        deadline_ms = self._station.next_deadline_ms()
        if deadline_ms is not None and deadline_ms <= now_ms:
            self._station.handle(Tick(), now_ms)
        self._station.handle(Polled(PAD, reading), now_ms)
        self._show()

    def typed(self, line: str) -> None:
        word, keys = line.strip().casefold(), self._screen.keys
        self._said = ""  # whatever was typed gets an answer
        if word in ("q", "quit", "stop") or (BUTTONS.get(word) is Button.OK and keys.picked == PLAY):
            self._stopped = True
        elif self._screen.question and word in ANSWERS:
            self._choose(ANSWERS[word])
        elif word in BUTTONS:
            self._press(BUTTONS[word])
        elif keys.pick and not self._screen.question:
            self._find(word)
        else:
            self._write(f"{line.strip()[:40]!r} does nothing here.")
            self._hint = ""
        self._show()

    def _published(self, snapshot: Snapshot) -> None:
        self._screen: Screen = snapshot.screen
        if snapshot.sounds:
            self._sound = snapshot.sounds[-1]

    def _press(self, button: Button) -> None:
        self._station.handle(Pressed(button), self._now_ms)

    def _choose(self, choice: str) -> None:
        if self._screen.question:
            self._press(Button.NEXT if choice == "yes" else Button.PREV)
        else:
            self._pick(choice)
        self._press(Button.OK)

    def _pick(self, choice: str) -> None:
        options, picked = self._screen.keys.options, self._screen.keys.picked
        ahead = (options.index(choice) - (options.index(picked) if picked else 0)) % len(options)
        for _ in options:
            if self._screen.keys.picked != choice:
                self._press(Button.NEXT if ahead <= len(options) / 2 else Button.PREV)
        assert self._screen.keys.picked == choice

    def _labels(self) -> dict[str, str]:
        """Return the words of each choice, by going once round them all: only a picked one shows its words."""
        labels, options, picked = {}, self._screen.keys.options, self._screen.keys.picked
        for _ in options:
            self._press(Button.NEXT)
            labels[self._screen.keys.picked] = self._texts()
        titles = [texts[0] for texts in labels.values()]
        if picked:
            self._pick(picked)
        self._sound = None
        # A title that many share, such as "Which card?", tells nothing.
        return {
            choice: labels[choice][-1 if titles.count(labels[choice][0]) > 1 else 0]
            for choice in options
            if choice != PLAY
        }

    def _find(self, word: str) -> None:
        """Choose the item of a list that a typed word names, or say why it names none."""
        wanted = folded(word)
        by_id = [key for key in self._screen.keys.options if key != PLAY and wanted == folded(key.rpartition(":")[2])]
        labels = {} if len(by_id) == 1 else self._labels()  # going round a long list is slow on a small Pi
        exact = by_id or [key for key, label in labels.items() if wanted == folded(label)]
        found = exact or [key for key, label in labels.items() if wanted in folded(label)]
        if word in ("l", "list", "?"):
            self._write(" | ".join(labels.values()))
        elif len(found) == 1:
            self._choose(found[0])
        elif found:
            self._write(f"Which of these? {' | '.join(labels[key] for key in found)}")
        else:
            self._write(f"Nothing in the list is called {word[:40]!r}. Type l to see it.")

    def _show(self) -> None:
        if self._store.failure:
            raise StoreError("That tap or choice did not count. Those before it are kept.")
        sound, self._sound = self._sound, None
        if not self._begun or self.is_finished:
            return
        if sound:
            self._play(sound)
        title, *body = self._texts()
        note = f" ({self._say(self._screen.note)})" if self._screen.note else ""
        said, hint = " - ".join([title + note, *body]), self._keys()
        if said != self._said or sound is Sound.OOPS:
            self._write(said)
        if hint != self._hint:
            self._write(f"    [{hint}]")
        self._said, self._hint = said, hint

    def _texts(self) -> list[str]:
        prompt = self._screen.prompt
        return [self._say(part) for part in (prompt.title, *prompt.body) if isinstance(part, Message)]

    def _keys(self) -> str:
        keys = self._screen.keys
        if self._screen.question:
            return "type y or n, then Enter"
        hints = []
        if keys.ok and keys.options != (STOP,):
            hints.append(f"Enter: {'finish' if keys.picked == PLAY else self._say(keys.ok).lower()}")
        if keys.pick:
            hints.append("n, p or a name: pick, l: list")
        if keys.back:
            hints.append(f"b: {self._say(keys.back).lower()}")
        return ", ".join([*hints, "q: stop"])

    def _say(self, message: Message) -> str:
        text = self._words.say(message)
        for sign, key in SIGNS.items():
            text = text.replace(sign, key)
        return printable(text)


def printable(text: str) -> str:
    """Replace control characters with spaces, so that an owner's names cannot steer the terminal."""
    return "".join(" " if letter < " " or "\x7f" <= letter <= "\x9f" else letter for letter in text)


def enrol(
    config: DeviceConfig,
    store: Store,
    keyboard: Keyboard,
    action: BoxAction,
    box_id: str,
    card: str,
    settings: Settings,
) -> None:
    """Carry out an action on a box at the real pad, until it is done or the user stops."""
    with ExitStack() as stack:
        pad = stack.enter_context(open_reader(settings))
        if not (status := pad.status()).working:
            raise CompanionError(" ".join(map(words_for(config.boxes).say, status.troubles)))
        has_buzzer = settings.sound and (isinstance(pad, Pad) or diagnosis.is_raspberry_pi())
        play = stack.enter_context(open_buzzer()).play if has_buzzer else lambda sound: None
        enrolment = TerminalEnrolment(config, store, lambda line: print(line, flush=True), play, now_ms())
        polls = 0
        while polls < FIRST_POLLS or not enrolment.is_awake:
            enrolment.polled(pad.poll(), now_ms())
            polls += 1
        enrolment.begin(action, box_id, card)
        while not enrolment.is_finished:
            if (line := keyboard.line(PAUSE_MS / 1000)) is None:
                enrolment.polled(pad.poll(), now_ms())
            else:
                enrolment.typed(line)
