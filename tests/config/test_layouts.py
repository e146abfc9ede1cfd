from importlib.resources import files

import pytest

from companion.config.builds import builds, load_layout, load_wiring
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.wiring import Socket

OURS = (files("companion.config") / "layout.toml").read_text(encoding="utf-8")


@pytest.fixture
def table(tmp_path):
    def table(text=None, encoding="utf-8", build="tray", **more):
        file = tmp_path / "board.toml"
        file.write_bytes((text or "").encode(encoding))
        return layout_and_wiring(Settings(build, tmp_path / "a.db", layout=file if text else None, **more))

    return table


@pytest.mark.parametrize("build", builds())
def test_with_no_file_or_a_copy_of_ours_the_table_is_ours(table, build):
    ours = load_layout(build), load_wiring(load_layout(build))
    assert table(build=build) == table(OURS, build=build) == ours
    assert table(OURS.upper().replace("\n", "\r\n").replace('"', "\u201d"), "utf-16", build) == ours


def test_measurements_move_places_and_change_who_is_a_neighbour(table):
    layout, wiring = table("[places]\nGreen_1 = [-500.4, '-400']")
    assert (layout.spots["green-1"].x_mm, layout.spots["green-1"].y_mm) == (-500, -400)
    assert layout.spots["green-2"] == load_layout("tray").spots["green-2"]
    assert wiring.neighbours["green-1"] == frozenset() != table()[1].neighbours["green-1"]


def test_the_settings_distance_overrides_the_layouts(table):
    assert table("neighbour_mm = 60")[1].neighbours["yellow-1"] == {"yellow-2", "yellow-5"}
    assert table("neighbour_mm = 60", neighbour_mm=0)[1].neighbours["yellow-1"] == frozenset()


def test_hubs_may_have_other_names_and_empty_ports(table):
    text = OURS.replace('1 = [\n    "yellow-1"', 'north-west = [\n    ""').replace("[hubs]", '[hubs]\n5 = ["yellow-1"]')
    sockets = table(text)[1].sockets
    assert (sockets["yellow-1"], sockets["yellow-2"]) == (Socket("5", 1), Socket("north-west", 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[places]\nyelow-1 = [1, 2]", "line 2: .* Did you mean yellow-1?"),
        ("[place]\npad = [1, 2]", "Did you mean places?"),
        ("[places]\npad = [0, 34,5]\ngreen-1 = [0, 9000]", "(?s)line 2: .* not a position.*line 3: .* not a position"),
        ("[places]\ngreen-1 = [-9, -15]\ngreen-2 = [0, -15]", "line 3: green-2 is within 20 mm of green-1"),
        ("[places]\npad = [0, 240]", "pad is 90 mm from green-8.*board.toml"),
        ('[hubs]\n1 = ["pad"]', "(?s)no hub has cage-1-1.*wired to the Pi"),
        (OURS.replace('"yellow-3"', '"yellow-1"'), "(?s)no hub has yellow-3.*yellow-1 is on two ports"),
        (OURS.replace('"track-2",', '"track-2", "",'), "13 readers"),
        (OURS.replace("\n1 = [", '\n"é" = ['), "cannot be called"),
        ('slots = ["green"]', "cannot be changed"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named_with_its_remedy(table, text, cause):
    with pytest.raises(CompanionError, match=cause):
        table(text)


def test_a_distance_that_reaches_the_pad_names_the_setting(table):
    with pytest.raises(CompanionError, match="neighbour_mm is 200"):
        table(neighbour_mm=200)
