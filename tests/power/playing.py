"""Run under the shim: plays games at the real station, and logs each screen among the disk's calls."""

import json
import os
import sys
from pathlib import Path

from companion.contract.journal import Closed
from companion.store import database
from tests.games.rare_species.model import ModelGame
from tests.harness import rig_in

GAMES = 3


def log_shown(rulings, state):
    data = json.dumps({"rulings": rulings, "state": state}).encode()
    with Path(os.environ["POWER_LOG"]).open("ab") as log:
        log.write(b"shown - 0 %d\n%s" % (len(data), data))


def commit_late():
    """Plant the fault of showing first, and return what then does the commits."""
    commit, waiting = database.Store.commit, []

    def catch_up():
        while waiting:
            commit(*waiting.pop(0))

    database.Store.commit = lambda store, writes: waiting.append((store, writes))
    return catch_up


def play(rig, model):
    rig.new_game(model.players)
    words = rig.config.boxes[0].game.script_words(rig.config.boxes[0].pack)
    words.settings["males"](list(map(str, model.males)))
    words.settings["females"](list(map(str, model.females)))
    words.start(rig.hands, model.players, ())
    for kind, value, _, puts in model.moves():
        if kind == "roll":
            rig.hands.choose(f"roll-{value}")
        else:
            rig.tap(f"female-{value}")
        for card, place in puts:
            rig.put(card, place)
    assert rig.hands.truth() == model.truth()


def clear_away(rig, catch_up):
    """Shut down tidily, which folds the log in and deletes it."""
    for card in list(rig.table.lying):
        rig.table.lift(card)
    rig.table.power_off()
    with database.open_store(rig.path) as store:
        store.commit([Closed()])
        catch_up()
    log_shown([], None)
    rig.hands.switch_on()


def main(folder, fault):
    if fault == "normal":
        database.SYNCHRONOUS = "NORMAL"
    with rig_in(Path(folder), "tray") as rig:
        catch_up = commit_late() if fault == "late" else lambda: None

        def show(snapshot):
            if rig.table.station and snapshot.view:
                log_shown(snapshot.rulings, rig.table.station.truth())
            catch_up()

        rig.table._watch = show
        for game in range(1 if fault else GAMES):
            play(rig, ModelGame(2 + game, seed=game, recall=0.95))
            clear_away(rig, catch_up)


if __name__ == "__main__":
    main(*sys.argv[1:])
