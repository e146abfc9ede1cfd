"""Joins this folder's parts into what the referee asks of a game."""

from collections.abc import Mapping, Sequence
from typing import get_args

from companion.contract.events import Event, Resumed, Ruled
from companion.contract.game import Face, HouseRule, Lesson, Progress, Result, Scene, Setup, Way
from companion.contract.layout import Layout
from companion.contract.mat import Mat
from companion.contract.names import Card, Seat
from companion.contract.pack import Pack
from companion.contract.prompt import Art, Icon, Pawns, Prompt, seat_name, verbatim
from companion.games.rare_species import board, facts, gestures, prompts, reasons, rules, teaching
from companion.games.rare_species.chronicle import RareSpeciesChronicle
from companion.games.rare_species.dispute import DISPUTE
from companion.games.rare_species.export import RareSpeciesTranscriber
from companion.games.rare_species.memory import Memory, Moment, Reaction, recall
from companion.games.rare_species.notices import word
from companion.games.rare_species.own import RareSpeciesMaker, filled, shown_animals
from companion.games.rare_species.pack_check import FORM
from companion.games.rare_species.props import RareSpeciesProps
from companion.games.rare_species.rules import State, Step
from companion.games.rare_species.script import Words
from companion.games.rare_species.sheets import sheets
from companion.games.rare_species.soak.people import RareSpeciesPeople
from companion.games.rare_species.view import View, Viewer


class RareSpeciesGame:
    actions = get_args(rules.Action)
    undoable_turns = None
    apply = staticmethod(rules.apply)
    zones = staticmethod(board.zones)
    explain = staticmethod(reasons.explain)
    prompt = staticmethod(prompts.prompt)
    choices = staticmethod(prompts.choices)
    menu = staticmethod(prompts.menu)

    def __init__(self, pack: Pack, setup: Setup) -> None:
        self._animals, self._setup = shown_animals(pack), setup
        self._viewer = Viewer(self._animals, setup.real_dice, setup.teach)

    def start(self) -> State:
        return rules.start(self._setup.players, frozenset(self._setup.house))

    def progress(self, state: State) -> Progress:
        return Progress(state.step is not Step.DEAL, state.turns, state.step is Step.OVER, state.last_round)

    def result(self, state: State) -> Result:
        points = tuple(len(player.pairs) for player in state.players)
        by_cages = 0 < len(state.winners) < points.count(max(points))
        caged = tuple(len(player.caged) for player in state.players) if by_cages else ()
        return Result(tuple(state.winners), points, state.turns, state.ending, caged)

    def amends(self, state: State, action: rules.Action) -> bool:
        return isinstance(action, rules.Land) and state.step is Step.TRY

    def recall(self, state: State, scene: Scene) -> Memory:
        return recall(scene)

    def read(self, state: State, memory: Memory, scene: Scene, event: Event) -> Reaction:
        memory, intents = gestures.read(Moment(self._animals, self._setup.real_dice, state, scene), memory, event)
        if not isinstance(event, Ruled | Resumed):
            return memory, intents
        taught = teaching.wakes(state, memory) if self._setup.teach else ()
        return memory, [*intents, *facts.wakes(state, memory), *taught]

    def in_play(self, state: State, memory: Memory) -> frozenset[Card]:
        return gestures.in_play(state, memory, self._setup.real_dice)

    def view(self, state: State, memory: Memory, scene: Scene, seat: Seat | None) -> View:
        return self._viewer.view(state, memory, scene)  # no seat sees more than the table

    def alone_with(self, view: View) -> None:
        return None

    def sheet(self, view: View) -> None:
        return None

    def truth(self, state: State) -> Mapping[str, object]:
        return {
            "turn": None if state.step is Step.OVER else state.turn,
            "step": state.step.value,
            "winners": state.winners,
            "pawns": [player.pawn for player in state.players],
            "cages": [sorted(player.caged) for player in state.players],
            "pairs": [sorted(player.pairs) for player in state.players],
        }


class RareSpecies:
    id = "rare-species"
    name = word("name")
    players = (2, 3, 4, 1)
    house_rules = tuple(
        HouseRule(rule, word(f"house.{rule}"), word(f"house.{rule}-text"), rule == rules.SIX_SPECIES)
        for rule in (rules.STEAL_PAIRS_AT_ONCE, rules.SKIP_OCCUPIED, rules.SIX_SPECIES, rules.ONE_CORNER)
    )
    open = RareSpeciesGame
    script_words = Words
    sheets = staticmethod(sheets)
    people = RareSpeciesPeople
    transcriber = RareSpeciesTranscriber
    explain_foul = staticmethod(reasons.explain_foul)
    dispute = DISPUTE
    pack_form = FORM
    mat = Mat()
    maker = RareSpeciesMaker()

    def props(self, pack: Pack, layout: Layout) -> RareSpeciesProps:
        return RareSpeciesProps(filled(pack), layout)

    def chronicle(self, pack: Pack, layout: Layout) -> RareSpeciesChronicle:
        return RareSpeciesChronicle(filled(pack), layout)

    def ways(self, pack: Pack) -> Sequence[Way]:
        return ()

    def lesson(self, pack: Pack) -> Lesson:
        return Lesson(Setup(2, (rules.SIX_SPECIES,), real_dice=False, teach=True), range(1, 5))

    def showcase(self, pack: Pack, card: Card) -> Prompt | None:
        species = board.species_of(card)
        return facts.showcase(shown_animals(pack)[species]) if species else None

    def faces(self, pack: Pack) -> Sequence[Face]:
        sexes = (("male", board.male, Icon.MALE), ("female", board.female, Icon.FEMALE))
        pawns = [
            Face(card, word("face.pawn", name=seat_name(seat)), (Pawns((seat,)),), word("notice.pawn"), board.TRACK[0])
            for card, seat in board.PAWNS.items()
        ]
        return [
            Face(
                card(species),
                word(f"face.{sex}", name=verbatim(animal.name)),
                (Art(animal.picture), sign),
                verbatim(animal.fact),
            )
            for species, animal in sorted(shown_animals(pack).items())
            for sex, card, sign in sexes
        ] + pawns
