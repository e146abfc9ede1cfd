"""The template is measured from its SVG, with none of the generator's geometry."""

import re
from functools import cache
from itertools import combinations
from math import cos, dist, radians, sin
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageDraw

from companion.config.builds import load_wiring
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.printing.hardware.manual import template_pdf, texts
from companion.printing.hardware.tray_plan import ROOMY_PITCH_MM, plan_tray
from companion.printing.paper import PAPERS
from tests.printing.measuring import BOXES, LAYOUT, Glued, print_one
from tests.printing.test_boards import READERS, astray, middles, owners_layout

HARDWARE = Path(__file__).parents[2] / "hardware"
LOPSIDED = {"across": 1.1, "down": 1.0, "track_5": (270, 3), "yellow_12": (103, 64)}


def shapes(element, tag, move=lambda x, y: (x, y)):
    """Yield each shape with the way from its own coordinates to the sheet's."""
    if transform := element.get("transform"):
        left, top, turn = map(float, re.findall(r"-?[\d.]+", transform))
        outer, along, round_ = move, cos(radians(turn)), sin(radians(turn))

        def move(x, y):
            return outer(left + x * along - y * round_, top + x * round_ + y * along)

    if element.tag.endswith(f"}}{tag}"):
        yield element, move
    for inner in element:
        yield from shapes(inner, tag, move)


def rectangles(element):
    for rect, move in shapes(element, "rect"):
        x, y, width, height = (float(rect.get(key)) for key in ("x", "y", "width", "height"))
        yield [move(x, y), move(x + width, y), move(x + width, y + height), move(x, y + height)]


def circles(element):
    return [move(float(one.get("cx")), float(one.get("cy"))) for one, move in shapes(element, "circle")]


class Sheet:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.groups = {group.get("id"): group for group in self.root.iter() if group.get("id")}
        self.readers = {place: group for place, group in self.groups.items() if place in LAYOUT.spots}

    def from_above(self):
        """Return the middle of each antenna, once the sheet is turned over."""
        return {place: (-x, y) for place, group in self.readers.items() for x, y in circles(group)}


@cache
def committed(build):
    return Sheet((HARDWARE / f"{build}.svg").read_text(encoding="utf-8"))


def sheet_for(layout):
    return Sheet(texts(plan_tray(layout, load_wiring(layout)))[f"{layout.build}.svg"])


def overlap(one, other):
    """Find whether two shapes overlap by painting both, four dots to the millimetre."""
    if dist(one[0], other[0]) > 200:
        return False
    pictures = [Image.new("1", (960, 960)) for _ in range(2)]
    for picture, corners in zip(pictures, (one, other), strict=True):
        ImageDraw.Draw(picture).polygon([(480 + 4 * (x - one[0][0]), 480 + 4 * (y - one[0][1])) for x, y in corners], 1)
    return ImageChops.logical_and(*pictures).getbbox() is not None


def assert_buildable(sheet):
    owner = {tuple(corners): place for place, group in sheet.readers.items() for corners in rectangles(group)}
    things = [(owner.get(tuple(one), at), one) for at, one in enumerate(rectangles(sheet.groups["engrave"]))]
    near = (
        (a, b) for a, b in combinations(things, 2) if a[0] != b[0] and min(dist(p, q) for p in a[1] for q in b[1]) < 60
    )
    assert [(a[0], b[0]) for a, b in near if overlap(a[1], b[1])] == []
    *_, ((left, top), _, (right, bottom), _) = rectangles(sheet.groups["cut"])
    assert all(left < x < right and top < y < bottom for _, corners in things for x, y in corners)


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("game", READERS)
def test_printed_squares_lie_within_a_millimetre_of_the_trays_readers(game, paper):
    board = Glued(print_one(BOXES[game], "board", paper).pdf)
    assert astray(board, game, committed("tray+track").from_above()) == {}


@pytest.mark.slow
def test_an_owners_board_and_tray_agree(tmp_path):
    layout = owners_layout(tmp_path, **LOPSIDED)
    sheet = sheet_for(layout)
    assert_buildable(sheet)
    for game in READERS:
        board = Glued(print_one(BOXES[game], "board", layout=layout).pdf)
        assert astray(board, game, sheet.from_above()) == {}
        assert astray(board, game, committed("tray+track").from_above())


@pytest.mark.parametrize("build", ["tray", "tray+track"])
def test_each_place_has_an_antenna_a_pinhole_and_its_socket(build):
    sheet, (layout, wiring) = committed(build), layout_and_wiring(Settings(build=build), learnt=False)
    assert sheet.from_above() == {place: middles(layout)[place] for place in layout.wired}
    for place, group in sheet.readers.items():
        (antenna,), (module, _) = circles(group), rectangles(group)
        assert antenna in circles(sheet.groups["cut"])
        assert sorted(round(dist(antenna, corner)) for corner in module) == [28, 28, 45, 45]
        assert {place, str(wiring.sockets.get(place, "to the Pi"))} < set(group.itertext())


@pytest.mark.parametrize("build", ["tray", "tray+track"])
def test_nothing_overlaps_or_leaves_the_sheet(build):
    assert_buildable(committed(build))


def test_a_unit_is_a_millimetre_and_cuts_have_a_colour_of_their_own():
    sheet = committed("tray")
    assert [sheet.root.get("width"), sheet.root.get("height")] == [
        f"{n}mm" for n in sheet.root.get("viewBox").split()[2:]
    ]
    assert "-50,14 50,14" in [line.get("points") for line, _ in shapes(sheet.root, "polyline")]
    strokes = [
        {one.get("stroke") for one in sheet.groups[layer].iter()} - {None} for layer in ("cut", "engrave", "guide")
    ]
    assert strokes == [{"#ff0000"}, {"#0000ff"}, {"#00a000"}]


def test_the_pitch_that_the_error_advises_is_the_least_that_fits(tmp_path):
    assert_buildable(sheet_for(owners_layout(tmp_path, ROOMY_PITCH_MM / 60, ROOMY_PITCH_MM / 60)))
    with pytest.raises(CompanionError, match=f"does not fit.*{ROOMY_PITCH_MM} mm or more"):
        sheet_for(owners_layout(tmp_path, 56 / 60, 56 / 60))


def test_the_tiles_join_into_the_same_template():
    glued = Glued(template_pdf(plan_tray(LAYOUT, load_wiring(LAYOUT)), PAPERS["a4"]))
    rings = [(one.x, one.y) for one in glued.squares if 34 <= one.width < 35]
    for place, group in committed("tray+track").readers.items():
        assert min(dist(ring, *circles(group)) for ring in rings) < 0.2, place
