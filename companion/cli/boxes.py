"""Finds the boxes that commands work on: the shipped ones, those of the settings' packs, and those in a store."""

import logging
from pathlib import Path

from companion.catalog import box_from, shipped_boxes
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.journal import Saved
from companion.engine.box import Box, by_game
from companion.store.archive import Archive

log = logging.getLogger(__name__)

UNFINISHED = "{box} is not all learned yet. Go on with `companion enrol {box}`."
GAME_OPEN = "A game with {box} is still open, and needs its tags. Finish or stop it first."


def game_ids() -> str:
    return ", ".join(by_game(shipped_boxes()))


def box_for_game(name: str) -> Box:
    """Return the shipped box that a game is played with, taken out for that game."""
    if (box := by_game(shipped_boxes()).get(name.lower())) is None:
        raise CompanionError(f"There is no game called {name!r}. Use one of: {game_ids()}.")
    return box


def fitted_boxes(settings: Settings) -> tuple[Box, ...]:
    """Return the shipped boxes, and one for each pack folder in the settings.

    A pack that will not load is logged and left out. Its tags stay in the store until it is mended.
    """
    boxes = {box.id: box for box in shipped_boxes()}
    for folder in settings.packs:
        if (box := _box_or_none(folder)) and boxes.setdefault(box.id, box) is not box:
            log.warning(
                "The pack in %s is left out: another is also %s. Give it its own id in pack.toml.", folder, box.id
            )
    return tuple(boxes.values())


def stored_shelf(store: Path) -> Saved:
    """Return the stored boxes and tags, even beside a running daemon. A store that is not yet made has none."""
    try:
        is_new = store.stat().st_size == 0
    except FileNotFoundError:
        is_new = True
    except OSError as error:
        raise CompanionError(f"Cannot open the store {store}: {error.strerror}. Check who may read it.") from error
    return Saved((), None) if is_new else Archive(store).shelf()


def _box_or_none(folder: Path) -> Box | None:
    try:
        return box_from(folder)
    except Exception as error:  # whatever an owner's files provoke, the other boxes must still be playable
        cause = str(error) if isinstance(error, CompanionError) else repr(error)
        first = cause.partition("\n")[0]
        log.warning("The pack in %s is left out. %s `companion pack check` on it lists every mistake.", folder, first)
        return None
