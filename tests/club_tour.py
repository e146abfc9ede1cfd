"""Visits the screens of putting away, carrying on, avatars and the timer, for the gallery."""

from random import Random

from companion.catalog import shipped_boxes
from companion.contract.avatars import AVATARS
from companion.contract.journal import Tagged
from companion.store.database import open_store
from tests import club
from tests.harness import SCRIPTS, records, rig_in
from tests.stored import store_as_by_other_rules

RARE_SPECIES, ENDANGERED = shipped_boxes()[:2]
WITH_A_DEAD_READER = """choose put-away\nfault yellow-1 dead\nlift female-1\npower off\npower on\nchoose carry-on
    choose game-1\ntap female-1\ntap female-2\nput female-2 yellow-2\nexpect screen.1 "They are all back."
"""


def go_round(rig):
    rig.press(*["next"] * len(rig.hands.offered()))


def any_table(folder):
    for script in sorted((SCRIPTS / "any-table").glob("*.table")):
        records(script.read_text(), "tray")
    records("game pairs\nkiosk\nstart\ntap teacher\nchoose last-round\nwait 1")
    with rig_in(folder / "avatars", today=lambda: "2027-01-11T15:30") as rig:
        for choice in ("play:pairs", "players:4", "avatars"):
            rig.hands.choose(choice)
        go_round(rig)
        for avatar in sorted(AVATARS, key=len)[-4:]:
            rig.hands.choose(f"avatar:{avatar}")
        RARE_SPECIES.games[1].script_words(RARE_SPECIES.pack).start(rig.hands, 4, ())
        rig.hands.choose("timer")
        go_round(rig)
        rig.hands.choose("put-away")
        rig.hands.choose("carry-on")
        rig.hands.choose("erase-standings")
        rig.press("ok", "prev")
    for build in ("pad", "tray+track"):
        with rig_in(folder / build, build) as rig:
            _lose_a_card(rig)
    records(f"game rare-species\nbuild tray\nstart\n{WITH_A_DEAD_READER}")
    with rig_in(folder / "gone") as rig:
        _lose_the_game(rig)


def _lose_a_card(rig):
    rig.begin(house=("steal-pairs-at-once",))
    for number in (1, 1, 1):
        rig.hands.choose(f"roll-{number}")
        rig.hands.choose("unseen-miss")
    rig.hands.choose("put-away")
    rig.table.lift("male-1")
    rig.tap("male-1")
    rig.put("female-1", "green-1")
    rig.hands.choose("carry-on")
    rig.hands.choose("game-1")
    club.pack_up(rig)
    rig.tap("pawn-1")
    club.lead_back(rig, club.cards_of(RARE_SPECIES)[1:])
    rig.press("ok", "next")
    rig.hands.choose("replace-card")
    rig.press("ok")
    rig.tap("stranger-1")
    club.finish_sorting(rig, club.lead_back(rig, ["stranger-1"]))
    rig.restart()
    rig.hands.choose("sort-cards")


def _lose_the_game(rig):
    """Carry on a game with pairs won, then with its box gone, and then under other rules."""
    rig.new_game(game="pairs", house=("six-species",))
    RARE_SPECIES.games[1].script_words(RARE_SPECIES.pack).start(rig.hands, 2, ())
    rig.tap("male-1", "female-1")
    rig.hands.choose("put-away")
    club.pack_up(rig)
    rig.hands.choose("carry-on")
    rig.hands.choose("game-1")
    club.lead_back(rig, ["male-1", "male-12", *club.cards_of(RARE_SPECIES)])
    rig.restart()  # with every card back, and none in a hand
    rig.hands.choose("put-away")
    rig.new_game(game="pairs")
    rig.hands.choose("stop")
    rig.table.power_off()
    with open_store(rig.path) as store:
        store.commit([Tagged(tag.box, tag.card, None) for tag in store.load().tags])
    rig.hands.switch_on()
    rig.press("ok", "ok")
    rig.table.power_off()
    store_as_by_other_rules(rig.path, "P3", "P4")
    rig.hands.switch_on()
    rig.press("ok", "ok")


def endangered(folder):
    for way, players in (("full", 8), ("free", 2), ("claims", 2)):
        with rig_in(folder / way) as rig:
            _carry_on_endangered(rig, way, players)
    for script in sorted((SCRIPTS / "endangered").glob("t*.table")):
        records(script.read_text())


def _carry_on_endangered(rig, way, players):
    rig.new_game(players, game="endangered", way=way)
    ENDANGERED.game.script_words(ENDANGERED.pack).start(rig.hands, players, ())
    if way == "free":
        for choice in ("square-draw-1", "no-tap", "no-tap", "square-draw-2"):
            rig.hands.choose(choice)
        rig.tap(*rig.hands.truth()["unplaced"]["equipment"][:2])
        rig.hands.choose("thrown")
    rig.hands.choose("put-away")
    club.carry_on(rig, 1, ENDANGERED, Random(1))
