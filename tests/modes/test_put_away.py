"""Putting a game away and carrying it on, when all goes well and when it does not."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.contract.journal import Opened
from companion.contract.names import Button
from companion.contract.result import Ending
from companion.sim.readers import Dead
from companion.store import games
from companion.store.archive import Archive
from companion.store.backup import open_backup
from tests import club
from tests.club import title
from tests.harness import rig_in
from tests.store.released import played
from tests.stored import sitting, visiting

BOX = shipped_boxes()[0]
CARDS = club.cards_of(BOX)


def choose(rig, *choices):
    for choice in choices:
        rig.hands.choose(choice)


def put_away_with_a_caged_female(rig):
    """Return where the cards lay, and the state."""
    rig.begin()
    choose(rig, "roll-3")
    rig.tap("female-3")
    rig.put("female-3", "cage-1-2")
    before = dict(rig.table.lying), rig.hands.truth()
    choose(rig, "put-away")
    club.pack_up(rig)
    return before


def presses_for(rig, *choices):
    pressed, press = [], rig.table.press
    rig.table.press = lambda button: (pressed.append(button), press(button))
    choose(rig, *choices)
    rig.table.press = press
    return len(pressed)


@pytest.mark.parametrize(("game", "players"), [("rare-species", 4), ("pairs", 4), ("endangered", 5)])
def test_six_presses_sit_any_seat_out_or_put_the_game_away(tmp_path, game, players):
    with rig_in(tmp_path) as rig:
        rig.new_game(players, game=game)
        box = next(box.for_game(each) for box in rig.config.boxes for each in box.games if each.info.id == game)
        box.game.script_words(box.pack).start(rig.hands, players, ())
        counts = []
        for seat in range(1, players + 1):
            counts.append(presses_for(rig, "sit-out", f"seat-{seat}"))
            assert rig.hands.truth()["away"] == [seat]
            choose(rig, "undo")
        assert (min(counts), max(counts), presses_for(rig, "put-away"), rig.rulings[-1]) == (4, 6, 4, "T1")


def test_rare_species_is_carried_on_from_a_shuffled_box_in_28_touches_on_one_pad(tmp_path):
    with rig_in(tmp_path) as rig:
        _, state = put_away_with_a_caged_female(rig)
        assert "bag" in rig.text[1]
        rig.restart()
        rig.press("ok")
        assert rig.text[:2] == ["1. Rare Species", "Red 0, Blue 0 The latest game"]
        rig.press("ok")
        led = club.finish_sorting(rig, club.lead_back(rig, Random(1).sample(CARDS, len(CARDS))))
        assert (2 + led.touches, led.places["female-3"][:6], led.pages[0][0]) == (28, "cage-1", "Where the pawns go")
        assert (rig.hands.truth(), rig.text[0]) == (state, "Blue: Your roll")


def test_a_tray_that_was_left_as_it_lay_needs_no_sorting(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        rig.begin()
        choose(rig, "put-away", "carry-on", "game-1")
        assert (rig.text[0], rig.rulings) == ("Red: Your roll", ["T1", "T2"])


def test_cards_that_lie_as_another_game_left_them_are_first_shuffled_and_can_then_be_laid_anywhere(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        lying, _ = put_away_with_a_caged_female(rig)
        for number in range(1, 13):
            rig.table.put(f"male-{number}", f"green-{number}")
            rig.table.put(f"female-{number}", f"yellow-{13 - number}")
        rig.table.wait(2000)
        choose(rig, "carry-on", "game-1")
        assert (title(rig), "yellow-12 -> yellow-1" in rig.table.snapshot.fixes) == ("sort.mix", True)
        rig.press("back")
        assert (title(rig), *rig.hands.offered()) == ("button.not-now", "mixed")
        rig.press("ok")
        for _ in range(40):
            at, held = {place: card for card, place in rig.table.lying.items()}, set(CARDS) - rig.table.lying.keys()
            shown = rig.table.snapshot.panel.prompt
            if "sorted" not in rig.hands.offered():
                break
            if title(rig) == "fix.lift":
                rig.table.lift(at[shown.body[0].marked[0]])
                rig.table.wait(1000)
            else:
                rig.put(at.get(shown.body[0].source) or held.pop(), shown.body[0].marked[0])
        assert (rig.table.lying, title(rig)) == (lying, "rare-species.pawns")
        assert not any(snapshot.fouls for snapshot in rig.seen)


@pytest.mark.parametrize("build", ["pad", "tray"])
def test_a_power_cut_while_the_cards_are_led_back_loses_none_of_that_work(tmp_path, build):
    with rig_in(tmp_path, build) as rig:
        _, state = put_away_with_a_caged_female(rig)
        choose(rig, "carry-on", "game-1")
        club.lead_back(rig, CARDS[:10])
        rig.restart()
        assert "14 to go" in rig.text
        club.finish_sorting(rig, club.lead_back(rig, CARDS[10:]))
        assert (rig.hands.truth(), rig.table.snapshot.fixes, rig.text[0]) == (state, (), "Blue: Your roll")
        assert not any(snapshot.fouls for snapshot in rig.seen)


@pytest.mark.parametrize("build", ["pad", "tray"])
def test_a_lost_card_gets_a_spare_by_its_place_and_is_not_named(tmp_path, build):
    with rig_in(tmp_path, build) as rig:
        put_away_with_a_caged_female(rig)
        choose(rig, "carry-on", "game-1")
        club.lead_back(rig, [card for card in CARDS if card != "female-3"])
        rig.seen.clear()
        rig.press("ok")
        assert rig.text[0] == "Not found: 1"
        choose(rig, "replace-card")
        rig.press("ok")
        rig.tap("stranger-1")
        led = club.finish_sorting(rig, club.lead_back(rig, ["stranger-1"]))
        name = BOX.pack.tables["species"][2].cells["name"]
        assert name not in str([rig.painter.paint(snapshot.panel).text for snapshot in rig.seen[:-3]])
        assert led.places["stranger-1"].startswith("cage-1")
        choose(rig, "roll-1", "unseen-miss", "pawn", "seat-1", "to-2", "roll-1")
        rig.tap("stranger-1")
        assert (rig.rulings[-1], any(snapshot.fouls for snapshot in rig.seen)) == ("R10", False)


def test_a_card_that_was_replaced_in_another_game_is_led_back_like_any_other(tmp_path):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
        rig.begin()
        choose(rig, "replace-card", "female-3")
        rig.tap("stranger-1")
        choose(rig, "put-away", "carry-on", "game-1")
        club.pack_up(rig)
        assert club.lead_back(rig, ["stranger-1"]).places == {"stranger-1": "cage-1-1"}


def test_a_game_goes_on_with_the_pack_that_it_began_with(tmp_path):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
    rows = tuple(replace(row, cells={**row.cells, "name": f"Newt {row.line}"}) for row in BOX.pack.tables["species"])
    with rig_in(tmp_path, boxes=[replace(BOX, pack=replace(BOX.pack, tables={"species": rows}))]) as rig:
        club.carry_on(rig, 1, BOX, Random(1))
        choose(rig, "roll-1")
        assert BOX.pack.tables["species"][6].cells["name"] in rig.text


def test_a_game_whose_tags_have_moved_to_a_box_of_the_same_cards_is_played_with_that(tmp_path):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
    with closing(sqlite3.connect(rig.path)) as database, database:
        database.execute("DELETE FROM tags")
    with rig_in(tmp_path, boxes=[replace(BOX, id="my-pack")]) as rig:
        assert len(club.carry_on(rig, 1, BOX, Random(1)).places) == len(CARDS)


@pytest.mark.parametrize(("first", "then"), [("pad", "tray"), ("tray", "pad"), ("tray", "tray+track")])
def test_a_game_is_carried_on_on_another_build(tmp_path, first, then):
    with rig_in(tmp_path, first) as rig:
        lying, state = put_away_with_a_caged_female(rig)
    with rig_in(tmp_path, then) as rig:
        led = club.carry_on(rig, 1, BOX, Random(2))
        assert (led.places == lying) == (first == "tray")  # one pad never knew the females' squares
        assert (led.places["male-7"], led.places["female-3"][:6], rig.hands.truth()) == ("green-7", "cage-1", state)
        choose(rig, "roll-1")
        rig.tap("female-7")
        assert (rig.rulings[-1], any(snapshot.fouls for snapshot in rig.seen)) == ("R8", False)


def test_sorting_can_be_skipped_begun_again_and_left_when_the_pad_has_died(tmp_path):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
        choose(rig, "carry-on", "game-1")
        rig.press("back")
        choose(rig, "sort-cards")
        assert "24 to go" in rig.text
        rig.table.set_fault("pad", Dead())
        rig.table.wait(3000)
        choose(rig, "put-away")
        assert Archive(rig.path).summary(1).put_away


def test_a_game_that_is_put_away_keeps_its_secrets_and_its_table_is_told_of_an_export(tmp_path, capsys):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
        assert main(["export", "1", "--store", str(rig.path)]) == 2
        assert main(["export", "1", "--open", "--store", str(rig.path)]) == 0
        assert json.loads(capsys.readouterr().out)["status"] == "put-away"
        assert Archive(rig.path).journal(1).entries[-1] == Opened()
        choose(rig, "carry-on", "game-1")
        assert rig.text[0] == "Record opened"


def test_damage_to_a_game_that_is_put_away_costs_only_its_later_moves(tmp_path):
    with rig_in(tmp_path) as rig:
        put_away_with_a_caged_female(rig)
        rig.begin()
        choose(rig, "put-away")
        with closing(sqlite3.connect(rig.path)) as database, database:
            query = "UPDATE entries SET body = replace(body, 'R8', 'R9') WHERE id < ?"
            database.execute(query, [2 * games.ENTRIES_A_GAME])
        choose(rig, "carry-on", "game-1")
        assert (rig.text[0], rig.hands.truth()["step"]) == ("Moves were lost", "try")
        assert [game.damaged for game in Archive(rig.path).summaries(lambda journal: None)] == [True, False]


def test_the_listing_gives_each_games_date_winners_and_points(tmp_path, capsys):
    today = ["2027-01-11T15:30"]
    with rig_in(tmp_path, today=lambda: today[0]) as rig:
        put_away_with_a_caged_female(rig)
        rig.new_game(game="pairs")
        BOX.games[1].script_words(BOX.pack).start(rig.hands, 2, ())
        rig.tap("male-1", "female-1")
        choose(rig, "join", "put-away", "carry-on")
        assert rig.text[:2] == ["2. Pairs", "Red 1, Blue 0, Green 0 2027-01-11"]
        today[0] = "2027-01-18T15:30"
        choose(rig, "game-1", "stop", "leave")
        capsys.readouterr()
        assert main(["games", "--json", "--store", str(rig.path)]) == main(["games", "--store", str(rig.path)]) == 0
    second, first, _, *lines = capsys.readouterr().out.splitlines()
    keys = ("status", "date", "players", "winners", "points")
    assert [json.loads(second)[key] for key in keys] == ["put-away", "2027-01-11", 3, [], [1, 0, 0]]
    assert [json.loads(first)[key] for key in keys] == ["over", "2027-01-18", 2, [1, 2], [0, 0]]
    assert lines[1].split()[-4:] == ["2027-01-18", "Red,Blue", "0,0", "over"]


def test_a_tables_own_timer_outlasts_a_power_cut_calls_the_last_round_and_ends_with_the_sitting(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.begin()
        rig.table.wait(600_000)
        choose(rig, "timer", "minutes:5")
        assert rig.text[1] == "Minutes left: 5"
        rig.table.wait(181_000)
        assert rig.text[0] == "Nearly time!"
        choose(rig, "roll-1", "put-away", "carry-on", "game-1")
        rig.press("back")
        rig.table.wait(600_000)
        choose(rig, "timer", "minutes:10")
        rig.table.wait(300_000)
        choose(rig, "unseen-miss")
        rig.restart()
        rig.table.wait(295_000)
        assert not rig.table.snapshot.view.last_round
        rig.table.wait(6000)
        assert rig.text[0] == "Time is up!"
        choose(rig, "roll-1", "unseen-miss")
        assert Archive(rig.path).summary(1).result.ending is Ending.TIME


def test_a_kiosks_game_has_one_result_however_often_it_is_carried_on(tmp_path):
    def as_teacher(*choices):
        rig.tap("teacher")
        choose(rig, *choices)

    with rig_in(tmp_path, kiosk=True) as rig:
        as_teacher("group", "group:3", "resume")
        rig.begin(3)
        rig.table.press(Button.BACK)
        assert {"put-away", "drop-out", "timer", "last-round"}.isdisjoint(rig.hands.offered())
        as_teacher("drop-out", "seat-3")
        rig.table.wait(9000)
        rig.table.press(Button.BACK)
        assert "undo" not in rig.hands.offered()
        as_teacher("put-away")
        as_teacher("group", "group:4", "new-day", "resume")
        rig.begin()
        as_teacher("put-away")
        as_teacher("carry-on", "game-1")
        as_teacher("stop")
        results = [(each.day, each.group, each.ending, each.gone) for each in Archive(rig.path).results()]
    assert results == [(2, "4", Ending.UNFINISHED, ()), (2, "3", Ending.TEACHER, (3,))]


@pytest.mark.slow
def test_an_unfinished_game_in_a_released_store_is_put_away_and_carried_on_after_another(tmp_path):
    told = played(tmp_path / "store.db", 2)
    number = Archive(tmp_path / "store.db").latest()
    with rig_in(tmp_path, tagged=False) as rig:
        before = rig.hands.truth()
        choose(rig, "put-away")
        rig.begin()
        choose(rig, "roll-1", "unseen-miss", "stop", "leave")
        club.pack_up(rig)
        rig.restart()
        rig.press("ok")
        assert rig.hands.offered() == (f"game-{number}",)
        rig.press("ok")
        club.finish_sorting(rig, club.lead_back(rig, Random(1).sample(CARDS, len(CARDS))))
        assert rig.hands.truth() == before
        for kind, value, _ in told["rest"]:
            choose(rig, f"roll-{value}") if kind == "roll" else rig.tap(f"female-{value}")
        assert rig.hands.truth() == {**told["end"], "away": []}
        with open_backup(rig.path)[0] as backup:
            (tmp_path / "backup.db").write_bytes(backup.read())
    assert Archive(tmp_path / "backup.db").current() == number
    assert list(Archive(tmp_path / "backup.db").summary(number).result.winners) == told["end"]["winners"]


def test_the_count_after_a_kiosk_has_put_a_game_away_names_no_card(tmp_path):
    with rig_in(tmp_path, "tray", kiosk=True) as rig:
        rig.begin()
        rig.table.lift("female-5")
        rig.table.wait(302_000)
        counting = rig.text
        rig.restart()
        assert counting[:2] == rig.text[:2] == ["Cards back: 23 of 24", "Put them all back on the tray."]


def test_the_record_tells_of_each_sitting_and_each_change_of_seats(tmp_path):
    choices = "sit-out seat-1 timer minutes:5 put-away carry-on game-1 sit-in seat-1 last-round drop-out seat-2"
    for game in ("pairs", "rare-species", "endangered; way claims"):
        joining = "choose join" + "; press ok; choose paper" * ("claims" in game)
        steps = "; ".join([f"game {game}; start", joining, *(f"choose {choice}" for choice in choices.split())])
        with sitting(tmp_path / game, steps) as table, visiting(table) as ask:
            assert ask.json("/live")["seats"][1]["note"] == "Has left"
            table.do("choose stop")
            moments = ask.json("/timeline")["moments"]
            assert all(ask(f"/timeline/{index}")[0] == 200 for index in range(len(moments)))
        told = [(each["text"], *(rule["id"] for rule in each["rules"])) for each in moments]
        assert told[-8:-1] == [
            ("Red sat out.", "T3"),
            ("The timer was set to 5 minutes.",),
            ("The table put the game away.", "T1"),
            ("The game was carried on.", "T2"),
            ("Red came back.", "T4"),
            ("The table called the last round.",),
            ("Blue left for good.", "T5"),
        ]


@pytest.mark.parametrize("kiosk", ["", "kiosk"])
def test_no_card_is_named_while_a_game_that_was_put_away_lies_on_the_tray(tmp_path, kiosk):
    put_away = "wait 310" if kiosk else "choose put-away; press back"
    name = BOX.pack.tables["species"][4].cells["name"]
    with sitting(tmp_path / "a.db", f"game rare-species; build tray; {kiosk}; start; {put_away}") as game:
        assert game.do("lift female-5; tap female-5")["screen"][1] == "Clear the board to look at a card."
        game.do("; ".join(f"lift {card}" for card in game.table.lying))
        assert name in game.do("tap female-5")["screen"][0]


def test_a_power_cut_gives_back_under_five_minutes_of_a_game_with_no_moves_to_store(tmp_path):
    with sitting(tmp_path / "a.db", "game endangered; way claims; start; choose timer; choose minutes:30") as game:
        game.do("wait 1740; power off; power on; wait 305")
        assert game.table.snapshot.panel.prompt.title.id == "timer.time-up"


def test_the_steps_after_sorting_come_again_after_a_power_cut_until_a_move_is_made(tmp_path):
    steps = "game endangered; way claims; start; choose put-away; choose carry-on; choose game-1"
    with sitting(tmp_path / "a.db", steps) as game:
        piles = game.table.snapshot.panel.prompt
        game.do("power off; power on")
        assert game.table.snapshot.panel.prompt == piles
        game.do("press back; choose sit-out; choose seat-1; power off; power on")
        assert game.table.snapshot.panel.prompt != piles


def test_the_teacher_changes_no_move_or_seat_while_the_cards_are_led_back(tmp_path):
    steps = "game rare-species; kiosk; start; roll 3; tap female-3; wait 9; tap teacher"
    with sitting(tmp_path / "a.db", steps) as game:
        assert {"undo", "drop-out"} <= set(game.table.snapshot.screen.keys.options)
        game.do("choose put-away; tap teacher; choose carry-on; choose game-1; tap female-3; tap teacher")
        assert {"undo", "drop-out", "put-away"} & set(game.table.snapshot.screen.keys.options) == {"put-away"}
