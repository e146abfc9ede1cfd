"""Faults that name the wrong seat, planted in the rules and the screens of both games, for the soak to catch."""

import re
from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.contract.events import Refusal
from companion.contract.game import Score
from companion.contract.prompt import Map, Message, Pawns, Scores, message, seat_name
from companion.engine.referee.console import Console
from companion.engine.referee.referee import Referee
from companion.games.endangered.game import Endangered
from companion.games.endangered.rules import claims, turns
from companion.games.endangered.soak import players as endangered_players
from companion.games.rare_species.game import RareSpecies
from companion.sim.soak.game import play_game
from companion.sim.soak.room import FailureKind

RARE, ENDANGERED = "rare-species", "endangered"
GAMES = {RARE: RareSpecies, ENDANGERED: Endangered}
BOXES = {box.game.info.id: box for box in shipped_boxes()}
MOST_GAMES = 40  # the search ends at the first failure, which is mostly in the first game


def assert_caught(game, complaint):
    failure = next(filter(None, (play_game(BOXES[game], 1, number)[0].failure for number in range(MOST_GAMES))), None)
    assert failure, "the planted fault was not noticed"
    assert failure.kind == FailureKind.WRONG_RULING, failure.complaint
    assert re.search(complaint, failure.complaint)


def other(seat):
    """Another seat that every table of two or more has."""
    return 2 if seat == 1 else 1


def plant_in_rulings(monkeypatch, game, rule):
    play = GAMES[game].play

    def miscredit(self, state, action):
        outcome = play(self, state, action)
        if isinstance(outcome, Refusal):
            return outcome
        return outcome[0], [replace(each, seat=other(each.seat)) if each.rule == rule else each for each in outcome[1]]

    monkeypatch.setattr(GAMES[game], "play", miscredit)


def plant_in_screens(monkeypatch, title, change):
    screen = Console.screen

    def changed(console, offer):
        made = screen(console, offer)
        return replace(made, prompt=change(made.prompt)) if re.fullmatch(title, made.prompt.title.id) else made

    monkeypatch.setattr(Console, "screen", changed)


def readdressed(prompt):
    return replace(prompt, seat=prompt.seat and other(prompt.seat))


def unaddressed(prompt):
    return replace(prompt, seat=None)


def renamed(prompt):
    return replace(prompt, title=_renamed(prompt.title), body=tuple(map(_renamed, prompt.body)))


def _renamed(part):
    match part:
        case Message(name) if name.startswith("seat."):
            return seat_name(other(int(name.removeprefix("seat."))))
        case Message(name, values):
            return Message(name, tuple((key, _renamed(value)) for key, value in values))
        case Pawns(seats):
            return Pawns(tuple(map(other, seats)))
        case Scores(points):
            return Scores((*points[1:], points[0]))
        case Map(marked, source, seats):
            cages = tuple(re.sub(r"(?<=cage-)\d", lambda seat: str(other(int(seat[0]))), place) for place in marked)
            return Map(cages, source, tuple((other(seat), place) for seat, place in seats))
    return part


@pytest.fixture
def timed(monkeypatch):
    monkeypatch.setattr(endangered_players, "TIMED_SHARE", 1)
    monkeypatch.setattr(endangered_players, "LAST_BELL_TURN", 1)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "title"), [(RARE, "rare-species.wins"), (ENDANGERED, "endangered.over.wins")])
def test_the_command_fails_when_a_loser_is_shown_as_the_winner(monkeypatch, capsys, tmp_path, game, title):
    command = ["soak", "--game", game, "--games", "2", "--processes", "1", "--save", str(tmp_path)]
    assert main(command) == 0
    plant_in_screens(monkeypatch, title, readdressed)
    assert main(command) == 1
    assert f"The screen {title} has" in capsys.readouterr().out


@pytest.mark.parametrize(("game", "rule"), [(RARE, "R8"), (ENDANGERED, "E5")])
def test_the_command_fails_when_a_ruling_is_for_the_wrong_seat(monkeypatch, capsys, tmp_path, game, rule):
    plant_in_rulings(monkeypatch, game, rule)
    assert main(["soak", "--game", game, "--games", "1", "--save", str(tmp_path)]) == 1
    assert f"The referee ruled {rule} for seat" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rule"),
    [(RARE, f"R{number}") for number in (4, 6, 9, 12, 13, 14, 17)]
    + [(ENDANGERED, f"E{number}") for number in (2, 4, 7, 11, 12, 14, 18, 22)],
)
def test_a_ruling_for_the_wrong_seat_is_caught(monkeypatch, game, rule):
    plant_in_rulings(monkeypatch, game, rule)
    assert_caught(game, f"ruled {rule} for seat")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "title", "change"),
    [
        (RARE, "roll", readdressed),
        (RARE, "roll", unaddressed),
        (RARE, "roll", renamed),
        (RARE, "rolled", readdressed),
        (RARE, "try", readdressed),
        (RARE, "verdict.match", readdressed),
        (RARE, "verdict.stolen", readdressed),
        (RARE, "put.cage", renamed),
        (RARE, "deal.ready", renamed),
        (RARE, "score", renamed),
        (RARE, "ask.miss", renamed),
        (RARE, "wins", renamed),
        (RARE, "wins", unaddressed),
        (ENDANGERED, "animal.title", readdressed),
        (ENDANGERED, "deal.title", readdressed),
        (ENDANGERED, "turn.title", readdressed),
        (ENDANGERED, "turn.title", unaddressed),
        (ENDANGERED, "turn.title", renamed),
        (ENDANGERED, "take.title", readdressed),
        (ENDANGERED, "pass.title", renamed),
        (ENDANGERED, "switch.title", renamed),
        (ENDANGERED, "count.title", readdressed),
        (ENDANGERED, "play.title", renamed),
        (ENDANGERED, "saved", readdressed),
    ],
)
def test_a_screen_that_names_the_wrong_seat_is_caught(monkeypatch, game, title, change):
    plant_in_screens(monkeypatch, f"{game}.{title}", change)
    assert_caught(game, f"The screen {game}.{title} has")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "title"), [(RARE, "wins"), (ENDANGERED, "over.wins")])
@pytest.mark.parametrize("shown", ["tie", "nothing"])
def test_a_win_that_is_not_shown_as_one_is_caught(monkeypatch, game, title, shown):
    tie = f"{game}.tie" if game == RARE else f"{game}.tally.tie"
    instead = message(tie if shown == "tie" else f"{game}.menu.stop-text", count=12)
    plant_in_screens(monkeypatch, f"{game}.{title}", lambda prompt: replace(prompt, title=instead, seat=None))
    assert_caught(game, "has no place here" if shown == "tie" else "does not say who won")


@pytest.mark.slow
def test_rules_by_which_the_fewest_pairs_win_are_caught(monkeypatch):
    winners = Score.winners

    def losers(score, gone):
        return tuple(seat for seat in range(1, len(score.points) + 1) if seat not in winners(score, gone))

    monkeypatch.setattr(Score, "winners", losers)
    assert_caught(RARE, "winners")


@pytest.mark.slow
def test_rules_that_give_a_winning_claim_to_another_seat_are_caught(monkeypatch):
    claim = claims._claim

    def misgiven(state, hand, cards):
        after, rulings = claim(state, hand, cards)
        return replace(after, winner=after.winner and other(after.winner)), rulings

    monkeypatch.setattr(claims, "_claim", misgiven)
    assert_caught(ENDANGERED, "winners")


def test_rules_that_give_the_count_to_another_seat_are_caught(monkeypatch, timed):
    settled = turns._settled

    def misgiven(state):
        after = settled(state)
        return replace(after, leaders=(other(after.winner),)) if after.winner else after

    monkeypatch.setattr(turns, "_settled", misgiven)
    assert_caught(ENDANGERED, "The screen endangered.over.wins has")


@pytest.mark.slow
@pytest.mark.parametrize("field", ["winners", "points"])
@pytest.mark.parametrize("game", GAMES)
def test_a_result_that_would_be_stored_for_the_wrong_seat_is_caught(monkeypatch, game, field):
    right = Referee.result

    def wrong(referee):
        result = right(referee)
        changed = {"winners": tuple(map(other, result.winners)), "points": result.points[::-1]}
        return replace(result, **{field: changed[field]})

    monkeypatch.setattr(Referee, "result", wrong)
    assert_caught(game, "The result's winners and points")
