"""Finds the games. Each is a folder in `companion.games` that offers a `TITLE`, an `ORDER`, words and a pack."""

import logging
import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from companion import games
from companion.contract.game import Box
from companion.contract.pack import Pack, Problem, ProblemsError
from companion.contract.pack_form import PackForm
from companion.contract.pictures import remember
from companion.packs import about
from companion.packs.isolated import isolated
from companion.packs.loading import builds, load_layout, load_pack, load_words
from companion.packs.reading import Reading, read_folder
from companion.screens.painter import Painter
from companion.screens.proofs import proofread, proofread_label
from companion.station import words_for

log = logging.getLogger(__name__)


@cache
def shipped_boxes() -> tuple[Box, ...]:
    packages = [f"{games.__name__}.{found.name}" for found in pkgutil.iter_modules(games.__path__)]
    return tuple(map(_box, sorted(packages, key=lambda package: import_module(package).ORDER)))


def box_from(folder: Path) -> Box:
    """The box that an owner's pack describes. A pack with mistakes is refused, with a line for each."""
    forms = _forms()
    reading = isolated(lambda: read_folder(folder, forms))
    if reading.mistakes:
        raise ProblemsError(*(replace(mistake, file=str(folder / mistake.file)) for mistake in reading.mistakes))
    for warning in reading.passed_over:  # or edits would seem to do nothing
        log.warning("%s", replace(warning, file=str(folder / warning.file)))
    remember(reading.pack.pictures)  # the child's memory of them went with it
    return replace(
        _ours(reading.about.game), pack=reading.pack, id=box_id_for(reading.about.id), label=reading.pack.name
    )


def check_pack(folder: Path) -> Reading:
    """It also tries the pack's texts on the OLED, which is too slow for every start."""
    return read_folder(folder, _forms(), _on_the_oled)


def box_id_for(pack_id: str) -> str:
    """The prefix keeps it apart from the id of any game, even of one that is added later."""
    return f"pack-{pack_id}"


def _on_the_oled(game: str, pack: Pack) -> list[Problem]:
    box = _ours(game)
    painter = Painter(words_for([box]), load_layout(builds()[0]))
    return [*proofread_label(about.FILE, pack.name, painter), *proofread(box.title.pack_form.showings(pack), painter)]


def _forms() -> dict[str, PackForm]:
    return {box.title.id: box.title.pack_form for box in shipped_boxes()}


def _ours(game: str | None) -> Box:
    return next(box for box in shipped_boxes() if box.title.id == game)


def _box(package: str) -> Box:
    folder, title = files(package), import_module(package).TITLE
    words = load_words(folder / "words.toml") | load_words(folder / "page-words.toml")
    words |= load_words(folder / "print-words.toml")
    return Box(title, load_pack(folder / "pack", title.pack_form), words)
