"""Joins this folder's parts into what the referee asks of a game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from companion.contract.events import Ruling
from companion.contract.game import Chance, Face, HouseRule, Lesson, Reason, Scene, Setup
from companion.contract.game import Way as WayToPlay
from companion.contract.layout import Layout
from companion.contract.names import Card, Seat
from companion.contract.pack import Pack
from companion.contract.paper import Printable
from companion.contract.prompt import Art, Message, Pawns, Prompt, seat_name, verbatim
from companion.contract.soak import Seating
from companion.engine.box import BoxKind
from companion.engine.game import Game, GameInfo
from companion.engine.gestures import NO_SCENE, Gestures
from companion.engine.moves import LegalMove
from companion.games.endangered import choices, facts, lesson, mat, moves, reasons, rules
from companion.games.endangered.chronicle import EndangeredRecord
from companion.games.endangered.dispute import DISPUTE
from companion.games.endangered.export import EndangeredExporter
from companion.games.endangered.lesson_view import lesson_view, score
from companion.games.endangered.memory import PRIVATE, GestureState
from companion.games.endangered.notices import word
from companion.games.endangered.own import EndangeredEditor, filled
from companion.games.endangered.pack import Deck, Kind, read_pack
from companion.games.endangered.pack_check import FORM
from companion.games.endangered.props import EndangeredBoard
from companion.games.endangered.rules import set_up
from companion.games.endangered.rules.actions import Action
from companion.games.endangered.rules.state import PASS_ENTER, State, Way
from companion.games.endangered.script import Words
from companion.games.endangered.sheet import sheet
from companion.games.endangered.sheets import sheets
from companion.games.endangered.soak.people import EndangeredPlayers
from companion.games.endangered.truth import truth
from companion.games.endangered.view import View, seat_view, table_view


class EndangeredBox(BoxKind):
    id = "endangered"
    pack_form = FORM
    editor = EndangeredEditor()

    def showcase(self, pack: Pack, card: Card) -> Prompt | None:
        return facts.showcase(read_pack(filled(pack)), card)

    def faces(self, pack: Pack) -> Sequence[Face]:
        contents = read_pack(filled(pack))
        reader = next((square.reader for square in contents.tracks[Deck.EQUIPMENT] if square.reader), None)
        cards = [
            Face(card, _name(kind), (Art(kind.picture),), word(f"deck.{kind.deck}"), pile=kind.id)
            for kind in contents.kinds.values()
            for card in kind.cards
        ]
        return cards + [
            Face(pawn, word("pawn.name", name=seat_name(seat)), (Pawns((seat,)),), word("notice.pawn-text"), reader)
            for seat, pawn in mat.PAWNS.items()
            if reader
        ]


class EndangeredGestures(Gestures[State, GestureState, View]):
    read = staticmethod(lesson.read)
    prompt = staticmethod(lesson.prompt)
    menu = staticmethod(choices.menu)
    choices = staticmethod(lesson.choices)
    sheet = staticmethod(sheet)

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def recall(self, state: State, scene: Scene) -> GestureState:
        return GestureState()

    def view(self, state: State, recent: GestureState, scene: Scene, seat: Seat | None) -> View:
        view = table_view(state, recent, scene, self._setup.real_dice)
        view = replace(view, lesson=lesson_view(state, recent, scene.now_ms, self._setup.teach))
        return seat_view(view, state, recent, scene, seat) if seat else view

    def alone_with(self, view: View) -> Seat | None:
        return view.busy.seat if view.busy and view.busy.doing in PRIVATE else None


class Endangered(Game[State, Action, View]):
    info = GameInfo(
        id="endangered",
        box=EndangeredBox(),
        players=range(2, len(mat.SEAT_SLOTS) + 1),
        actions=get_args(Action),
        rules=[f"E{number}" for number in range(1, 24)],
        set_up_rule="E3",
        end_rule="E22",
        time_up_rule="E23",
        house_rules=(HouseRule(PASS_ENTER, word("house.pass-enter"), word("house.pass-enter-text")),),
        dice=2,
        stop_text=word("menu.stop-text"),
        undoable_turns=1,  # cards that have been seen cannot be unseen
        mat=mat.MAT,
        dispute=DISPUTE,
        order=2,
    )
    zones = staticmethod(mat.zones)
    set_up = staticmethod(rules.apply)
    apply = staticmethod(rules.apply)
    finish = staticmethod(rules.finish)
    move_values = staticmethod(moves.move_values)
    score = staticmethod(score)
    prompt = staticmethod(lesson.prompt)
    explain_foul = staticmethod(reasons.explain_foul)
    truth = staticmethod(truth)

    def __init__(self, pack: Pack, setup: Setup) -> None:
        super().__init__(pack, setup)
        self._contents = read_pack(filled(pack))
        self._way = Way(setup.way or self.ways(pack)[0].id)

    def start(self) -> State:
        return set_up.start(self._contents, self.setup.players, self._way, frozenset(self.setup.house))

    def view(self, state: State, seat: Seat | None) -> View:
        return self.gestures().view(state, GestureState(), NO_SCENE, seat)

    def moves(self, view: View) -> Sequence[LegalMove]:
        return moves.legal_moves(self._contents, view)

    def explain(self, before: State, action: Action, ruling: Ruling) -> Reason:
        return reasons.explain(self, before, action, ruling)

    def gestures(self) -> EndangeredGestures:
        return EndangeredGestures(self.setup)

    def exporter(self, layout: Layout) -> EndangeredExporter:
        return EndangeredExporter(self, layout)

    def record_view(self, layout: Layout) -> EndangeredRecord:
        return EndangeredRecord(self, self._contents, layout)

    @classmethod
    def ways(cls, pack: Pack) -> Sequence[WayToPlay]:
        """Where nobody has typed the squares in, claims alone need nothing more."""
        ways = list(Way) if pack.tables.get("squares") else [Way.CLAIMS, Way.FREE]
        return [WayToPlay(way.value, word(f"way.{way}"), word(f"way.{way}-text"), way is Way.FULL) for way in ways]

    @classmethod
    def lesson(cls, pack: Pack) -> Lesson:
        """`pass-enter` takes a third off a game. More than four would spend the lesson on their checklists."""
        way = cls.ways(pack)[0]
        return Lesson(Setup(2, (PASS_ENTER,), real_dice=not way.dice, way=way.id, teach=True), range(2, 5))

    @classmethod
    def script_words(cls, pack: Pack) -> Words:
        return Words()

    @classmethod
    def demo_board(cls, pack: Pack, layout: Layout) -> EndangeredBoard:
        return EndangeredBoard(filled(pack), layout)

    @classmethod
    def printables(cls, pack: Pack, layout: Layout) -> Sequence[Printable]:
        return sheets(pack, layout)

    @classmethod
    def soak_players(cls, pack: Pack, seating: Seating, chance: Chance) -> EndangeredPlayers:
        return EndangeredPlayers(pack, seating, chance)


def _name(kind: Kind) -> Message:
    """Both decks have a WILD."""
    return word(f"wild.{kind.deck}") if kind.id == kind.deck.wild else verbatim(kind.name)
