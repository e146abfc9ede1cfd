"""The tiles are cut and joined by their own marks, and then measured against the readers."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from companion.catalog import shipped_boxes
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.printing.hardware.tray_plan import plan_tray
from companion.printing.hardware.tray_template import tray_svg
from companion.station import words_for
from tests.printing.measuring import BOXES, LAYOUT, Glued, pages_of, print_one, shipped

ENDANGERED_READERS = [
    *(f"cage-{seat}-{number}" for seat in (1, 2, 3, 4) for number in (1, 3)),
    *("yellow-4", "yellow-12", "track-2", "track-3", "track-5", "track-8", "track-11"),
]
READERS = {"rare-species": sorted(LAYOUT.wired - {"pad"}), "endangered": ENDANGERED_READERS}


def middles(layout):
    return {place: (spot.x_mm, spot.y_mm) for place, spot in layout.spots.items()}


def owners_layout(folder, across=1.0, down=1.0, **moved):
    places = {place: (round(x * across), round(y * down)) for place, (x, y) in middles(LAYOUT).items()}
    places |= {place.replace("_", "-"): point for place, point in moved.items()} | {"pad": (0, 600)}
    file = folder / "layout.toml"
    file.write_text("[places]\n" + "".join(f"{place} = [{x}, {y}]\n" for place, (x, y) in places.items()))
    return layout_and_wiring(replace(Settings(), build="tray+track", layout=file), learnt=False)[0]


def on_the_tray(file=None):
    """Return each reader's middle from the template's SVG, which shows the underside, and has its pin hole at 0, 0."""
    tray = plan_tray(*layout_and_wiring(replace(Settings(), build="tray+track", layout=file), learnt=False))
    svg = ElementTree.fromstring(tray_svg(tray, words_for(shipped_boxes())))
    mm_a_unit = float(svg.get("width").removesuffix("mm")) / float(svg.get("viewBox").split()[2])
    moves = {one.get("id"): re.match(r"translate\((\S+) (\S+)\)", one.get("transform", "")) for one in svg.iter()}
    return {place: (-mm_a_unit * float(at[1]), mm_a_unit * float(at[2])) for place, at in moves.items() if place and at}


def astray(board, game, readers):
    return {place: error for place in READERS[game] if (error := board.error_mm(readers[place])) > 1}


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("game", READERS)
def test_squares_lie_over_their_readers(game, paper):
    board = Glued(shipped(game, paper)["board"].pdf)
    assert len(board.tiles) == 8
    assert astray(board, game, middles(LAYOUT)) == {}
    assert astray(board, game, on_the_tray()) == {}


@pytest.mark.parametrize("game", READERS)
def test_every_side_of_every_square_shows_on_the_joined_board(game):
    board, dots = Glued(shipped(game, "letter")["board"].pdf), 3
    picture = board.picture(dots)
    for place in READERS[game]:
        square = board.over(middles(LAYOUT)[place])[0]
        for across, down in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            x = board.pin[0] + square.x + across * (square.width / 2 - 1)
            y = board.pin[1] + square.y + down * (square.height / 2 - 1)
            patch = picture.crop([round(dots * edge) for edge in (x - 1, y - 1, x + 1, y + 1)])
            assert patch.convert("L").getextrema()[0] < 200, place


@pytest.mark.slow
@pytest.mark.parametrize("game", READERS)
@pytest.mark.parametrize(
    ("paper", "changes"),
    [
        ("a4", {"across": 0.9, "down": 0.85, "track_3": (84, -182), "cage_1_1": (-281, -160)}),
        ("letter", {"across": 1.1, "down": 1.0, "track_5": (270, 3), "yellow_12": (103, 64)}),
    ],
)
def test_the_board_follows_an_owners_layout(tmp_path, game, paper, changes):
    layout = owners_layout(tmp_path, **changes)
    printed = print_one(BOXES[game], "board", paper, layout)
    board = Glued(printed.pdf)
    assert (astray(board, game, middles(layout)), printed.warnings) == ({}, ())
    assert astray(board, game, middles(LAYOUT))
    if changes["across"] > 1:  # modules would not fit under the smaller board, which suits only the pad build
        assert astray(board, game, on_the_tray(tmp_path / "layout.toml")) == {}


def test_a_board_is_turned_if_that_saves_sheets(tmp_path):
    layout = owners_layout(tmp_path, across=1.05, down=1.15)
    board = Glued(print_one(BOXES["rare-species"], "board", "letter", layout).pdf)
    assert len(board.tiles) == 9
    assert astray(board, "rare-species", {place: (-y, x) for place, (x, y) in middles(layout).items()}) == {}


def test_tiles_are_numbered_and_say_where_to_cut():
    texts = [tile.text for tile in Glued(shipped("endangered", "a4")["board"].pdf).tiles]
    assert all(f"sheet {number} of 8" in text for number, text in enumerate(texts, 1))
    assert ["left." in text for text in texts] == [False, True, True, True] * 2


@pytest.mark.parametrize("game", READERS)
def test_squares_that_run_into_each_other_are_reported(tmp_path, game):
    layout = owners_layout(tmp_path, cage_1_3=(-268, -60))
    (warning,) = print_one(BOXES[game], "board", layout=layout).warnings
    assert "runs into" in warning


def test_a_square_that_cannot_reach_its_reader_is_reported(tmp_path):
    layout = owners_layout(tmp_path, track_3=(-45, -210))
    warnings = print_one(BOXES["endangered"], "board", layout=layout).warnings
    assert any("not over its reader, track-" in warning for warning in warnings)


def test_cards_shrink_to_closer_readers_until_a_sticker_has_no_room(tmp_path):
    (sheet, *_) = pages_of(print_one(BOXES["rare-species"], "cards", layout=owners_layout(tmp_path, 0.8, 0.8)).pdf)
    left, _, right, _ = sheet.cards()[0]
    assert 38 < right - left < 48 - 2
    with pytest.raises(CompanionError, match="42 mm apart"):
        print_one(BOXES["rare-species"], "cards", layout=owners_layout(tmp_path, 0.7, 0.7))
