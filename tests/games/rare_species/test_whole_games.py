import pytest

from tests.games.rare_species.model import ModelGame
from tests.harness import records

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("build", ["pad", "tray", "tray+track"])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("seed", [11, 12])
def test_proper_play_ends_with_no_foul_or_question(build, players, seed):
    played = records(ModelGame(players, seed).script(r5=build != "tray+track"), build)
    assert played[-1]["state"]["step"] == "over"
    assert not any(record["fouls"] or record["question"] for record in played)


@pytest.mark.parametrize(("build", "players"), [("pad", 4), ("tray", 3), ("tray+track", 2)])
def test_a_game_from_one_corner_with_pawns_corrected_ends_as_the_model_says(build, players):
    script = ModelGame(players, 13, ("one-corner",), recall=0.9, slips=0.2).script(r5=build != "tray+track")
    played = records(script, build)
    assert "choose to-" in script
    assert played[-1]["state"]["step"] == "over"
    assert not any(record["fouls"] or record["question"] for record in played)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_whole_game_can_be_played_on_a_tray_by_claims_alone(players):
    model = ModelGame(players, seed=21)
    lines = [model.script(turns=1)]
    moves = model.moves()
    while model.step != "over":
        own, pawn = model.caged(model.seat), model.pawns[model.seat]
        room = len(own) < 3 and model.free(f"cage-{model.seat + 1}", 3)
        kind, value, rulings, puts = next(moves)
        if kind == "roll":
            lines.append(f"roll {value}")
        elif kind == "try" and value in own:
            him = f"male-{model.males[pawn - 1]}"
            lines += [f"lift female-{value}", f"lift {him}", "wait 0.2"]
            puts = [*puts, *[(him, f"green-{pawn}")] * (rulings[0] == "R11")]
        else:
            claimed = room if rulings[0] in ("R9", "R13") else puts[0][1]
            lines.append(f"put female-{value} {claimed}")
        lines += [f"expect rulings {rulings}".replace("'", '"'), *(f"put {card} {place}" for card, place in puts)]
    played = records("\n".join(lines), "tray")
    assert played[-1]["state"] == model.truth()
    assert not any(record["fouls"] or record["question"] for record in played)


@pytest.mark.parametrize("build", ["pad", "tray"])
def test_a_restart_after_every_step_changes_no_ruling(build):
    script = ModelGame(3, seed=5).script().replace("expect fixes []", "power off\npower on\nexpect fixes []")
    assert records(script, build)[-1]["state"]["step"] == "over"
