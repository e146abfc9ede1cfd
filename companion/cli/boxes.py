"""The boxes that a device is fitted with: ours, and one for each pack folder in the settings."""

import logging
from pathlib import Path

from companion.catalog import box_from, shipped_boxes
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.journal import Saved
from companion.engine.box import Box
from companion.store.archive import Archive

log = logging.getLogger(__name__)


def fitted_boxes(settings: Settings) -> tuple[Box, ...]:
    """A pack that will not load is logged and left out. Its tags stay in the store until it is mended."""
    boxes = {box.id: box for box in shipped_boxes()}
    for folder in settings.packs:
        if (box := _box_or_none(folder)) and boxes.setdefault(box.id, box) is not box:
            log.warning(
                "The pack in %s is left out: another is also %s. Give it its own id in pack.toml.", folder, box.id
            )
    return tuple(boxes.values())


def stored_shelf(store: Path) -> Saved:
    """The stored boxes and tags, even beside a running daemon. Before its first start there are none."""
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
