import json
from contextlib import closing

import pytest

from companion.cli import main
from companion.contract.game import Setup
from companion.contract.journal import Acted
from companion.contract.phones import digest
from companion.store.archive import Archive
from tests.harness import SCRIPTS, records
from tests.stored import Rabble, sitting

pytestmark = pytest.mark.slow

SEALED = "game endangered; animal 1 tiger; hand 1 tent-1 tent-2 tent-3 map-1 map-2 map-3"


@pytest.fixture
def run(tmp_path, capsys):
    def command(*words):
        assert main([*words, "--store", str(tmp_path / "a.db")]) == 0
        return capsys.readouterr().out

    return command


def check_replay(script, game):
    """A script seals each list once, however often its player chose again."""
    entries = Archive(game.path).journal(1).entries
    stored = [ruling.rule for entry in entries if isinstance(entry, Acted) for ruling in entry.rulings]
    played = records(script)
    rulings = [rule for record in played for rule in record["rulings"]]
    assert rulings[rulings.index("E1") :] == stored[stored.index("E1") :]
    assert played[-1]["state"] == json.loads(json.dumps(game.table.station.truth()))
    assert f"build {game.table.config.layout.build}\n" in script


@pytest.mark.parametrize(
    ("build", "setup"),
    [
        ("pad", Setup(3, (), False, "full")),
        ("tray+track", Setup(2, ("pass-enter",), True, "full")),
        ("tray", Setup(2, (), True, "free")),
        ("pad", Setup(2, (), True, "claims")),
    ],
)
def test_a_messy_game_is_exported_as_a_script_that_gives_the_same_rulings_and_state(tmp_path, run, build, setup):
    with closing(Rabble(tmp_path / "a.db", build, setup, seed=1).play(260)) as game:
        script = run("export", "--open", "--format", "table")
        check_replay(script, game)
    assert f"way {setup.way}\n" in script
    assert ("choose undo" in script, script.count("expect rulings") > 15) == (True, True)


@pytest.mark.parametrize("name", ["bad-missed-exchanges", "e08-reshuffle", "e20-wild-is-lost", "paper-checklist"])
def test_a_table_script_survives_the_round_trip(tmp_path, run, name):
    text = (SCRIPTS / "endangered" / f"{name}.table").read_text()
    with sitting(tmp_path / "a.db", "") as game:
        game.read(text)
        check_replay(run("export", "--open", "--format", "table"), game)


@pytest.mark.parametrize(
    ("played", "written"),
    [
        ("hand 2 unseen rope-1 rope-2 unseen rope-3 rope-4; start", "hand 2 unseen rope-1 rope-2 unseen rope-3 rope-4"),
        ("extra tent-12; start; roll 4; tap tent-12; choose thrown", "extra tent-12"),
        ("start; roll 4; tap rope-8; power off; power on; tap rope-8", 'tap rope-8\nexpect rulings ["E7"]\npress next'),
        ("start; roll 4; tap map-1; choose no; choose yes", "tap map-1\nchoose no\nchoose yes"),
        ("build tray; way free; start; choose square-join; touch tent-1 seat-2", "touch tent-1 seat-2"),
        ("start; choose pawn; choose seat-2; choose to-9; choose stop; choose undo", "choose to-9"),
        (
            "way claims; paper 2; start; choose claim; choose seat-2; choose ready"
            + "; press ok" * 7
            + "; press back; choose wild; choose seat-1; "
            + "; ".join(f"tap rope-{copy}" for copy in range(1, 7)),
            'expect rulings ["E2"]\npress back\nchoose wild',
        ),
    ],
    ids=[
        "unseen in the deal",
        "extra copy",
        "twice running",
        "vouched",
        "out of order",
        "pawn and stop",
        "claim given up",
    ],
)
def test_what_is_out_of_the_ordinary_has_its_lines(tmp_path, run, played, written):
    with sitting(tmp_path / "a.db", f"{SEALED}; {played}") as game:
        script = run("export", "--open", "--format", "table")
        check_replay(script, game)
    assert written in script


def test_an_export_tells_of_phones_and_holds_nothing_that_opens_their_pages(tmp_path, run):
    with closing(Rabble(tmp_path / "a.db", "pad", Setup(4, way="claims"), seed=6, mess=0).play(90)) as game:
        pages, script, text = (
            game.table.snapshot.private.pages,
            run("export", "--open", "--format", "table"),
            run("export", "--open"),
        )
    exported = json.loads(text)
    paired = [entry for entry in exported["entries"] if entry["kind"] == "paired"]
    assert len(paired) == len(pages) == script.count("# by phone") > 0
    assert not any(token in text + script for token in game.wifi.tokens)
    assert pages.keys().isdisjoint(digest(str(value)) for entry in paired for value in entry.values())
    assert exported["header"]["setup"]["way"] == "claims"
    assert run("games").splitlines()[1].split()[:4] == ["1", "endangered", "pad", "4"]
