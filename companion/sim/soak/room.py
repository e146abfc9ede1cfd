"""Acts out the simulated players' script lines at a virtual table, and checks the referee against their account."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from enum import StrEnum
from typing import NamedTuple, NoReturn

from companion.contract.events import Ruling
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Screen
from companion.contract.soak import Audit, ExpectedSeats
from companion.engine.referee.referee import Referee
from companion.modes.mode import DeviceConfig
from companion.sim.scripts.lines import Line
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.steps import StepRunner
from companion.sim.soak.leaks import LeakWatch
from companion.sim.soak.screens import ScreenWatch
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot
from companion.store.database import Store

CHECK_EVERY_MS = 250
MOST_LINES = 50_000  # many times what the longest game takes


class FailureKind(StrEnum):
    """A way in which a game can fail. Each value is the key that counts it in the report."""

    WRONG_RULING = "wrong_rulings"
    FALSE_FOUL = "false_fouls"
    LEAK = "leaks"
    NEEDLESS_QUESTION = "questions_in_proper_play"
    STUCK = "stuck"


class GameFailedError(Exception):
    """Ends a game at its first failure, since the two accounts have nothing in common after that."""

    def __init__(self, kind: FailureKind, complaint: str) -> None:
        super().__init__(complaint)
        self.kind = kind


class ScriptLog:
    """A game's table script, written down while it is played."""

    def __init__(self, opening: Sequence[str]) -> None:
        self.lines = list(opening)
        self._pace_ms = 1000

    @property
    def last(self) -> int:
        return len(self.lines) - 1

    def add(self, line: str, pace_ms: int | None) -> None:
        if pace_ms is not None and pace_ms != self._pace_ms:
            self._pace_ms = pace_ms
            self.lines.append(f"pace {self._pace_ms / 1000:g}")
        self.lines.append(line)

    def expect(self, after: int, key: str, value: object) -> None:
        """End the script after that line, with an `expect` that fails for as long as the fault is there."""
        self.lines[after + 1 :] = [f"expect {key} {json.dumps(value)}"]

    def text(self, heading: str) -> str:
        return "\n".join([*(f"# {line}" for line in heading.splitlines()), *self.lines, ""])


class Call(NamedTuple):
    """A ruling or a foul, and the line of the script during which it came."""

    rule: str
    line: int
    seat: Seat | None = None


class SoakRoom:
    """The `Room` that simulated players are given. It raises `GameFailedError` at the first disagreement."""

    def __init__(
        self, opening: Opening, config: DeviceConfig, store: Store, script: ScriptLog, leaks: LeakWatch, proper: bool
    ) -> None:
        self.rules: Counter[str] = Counter()
        self.fouls: Counter[str] = Counter()
        self.questions = 0
        stick_tags(store, config.boxes)
        self._steps = StepRunner(opening, VirtualTable(config, store, self._watch))
        self._table, self._script, self._leaks, self._proper = self._steps.table, script, leaks, proper
        self._screens = ScreenWatch()
        self._ruled: list[Call] = []
        self._fouled: list[Call] = []
        self._question: str | None = None
        self._allowed: str | None = None

    @property
    def now_ms(self) -> int:
        return self._table.now_ms

    @property
    def screen(self) -> Screen:
        return self._shown().panel

    @property
    def fixes(self) -> Sequence[str]:
        return self._shown().fixes

    @property
    def faults(self) -> Sequence[Place]:
        return self._shown().faults

    @property
    def referee(self) -> Referee:
        """The referee, for random players alone. `Room` hides it from players with a model of their own."""
        assert self._table.station
        assert self._table.station.referee
        return self._table.station.referee

    @property
    def lying(self) -> Mapping[Card, Place]:
        return self._table.lying

    def do(self, line: str, pace_ms: int) -> None:
        self._script.add(line, pace_ms)
        self._act(line, pace_ms)

    def wait(self, duration_ms: int) -> None:
        line = f"wait {duration_ms / 1000:g}"
        self._script.add(line, None)
        self._act(line, 0)

    def compare_rulings(self, rulings: Sequence[Ruling], state: Mapping[str, object], patience_ms: int) -> None:
        end_ms = self.now_ms + patience_ms
        while len(self._ruled) < len(rulings) and self.now_ms < end_ms:
            self.wait(CHECK_EVERY_MS)
        given, self._ruled = self._ruled, []
        if [call.rule for call in given] != (due := [ruling.rule for ruling in rulings]):
            self._wrong_rulings(given, due)
        self._compare_seats(given, rulings)
        truth = self._table.station and self._table.station.truth()
        if truth != state and (held := json.loads(json.dumps(truth))) != state:
            self._script.expect(self._script.last, "state", state)
            differs = {key: value for key, value in (held or {}).items() if value != state.get(key)}
            self.dispute(f"The referee's state has {json.dumps(differs or held)}.")

    def compare_in_part(
        self, rulings: Sequence[Ruling], excused: Set[str], state: Mapping[str, object], audit: Audit | None
    ) -> None:
        self._look_for_leaks()  # the players may by now allow less than they did during the step
        given, self._ruled = [call for call in self._ruled if call.rule not in excused], []
        rulings = [ruling for ruling in rulings if ruling.rule not in excused]
        if (ruled := [call.rule for call in given]) != (due := [ruling.rule for ruling in rulings]):
            if not excused:
                self._wrong_rulings(given, due)
            self.dispute(f"The referee ruled {ruled}, and the people {due}.")
        self._compare_seats(given, rulings)
        truth = (self._table.station and self._table.station.truth()) or {}
        for key, value in state.items():
            if truth.get(key) != value and (held := json.loads(json.dumps(truth.get(key)))) != value:
                self._script.expect(self._script.last, f"state.{key}", value)
                self.dispute(f"The referee's state has {key} {json.dumps(held)}.")
        if complaint := audit and audit(truth):
            self.dispute(complaint)

    def compare_screens(self, expected: ExpectedSeats) -> None:
        if complaint := self._screens.complaint(expected):
            self.dispute(complaint)

    def compare_result(self, winners: Sequence[Seat], points: Sequence[int | None]) -> None:
        result = self._table.station and self._table.station.result()
        given, due = result and (list(result.winners), list(result.points)), (list(winners), list(points))
        if given != due:
            self.dispute(f"The result's winners and points are {given}, and the people's {due}.")

    def allow_question(self, question: str) -> None:
        self._allowed = question

    def compare_fouls(self, certain: Sequence[str], possible: Sequence[str]) -> None:
        given, self._fouled = self._fouled, []
        if not given and not certain:
            return
        left = Counter([*certain, *possible])
        for index, call in enumerate(given):
            left[call.rule] -= 1
            if left[call.rule] < 0:
                self._script.expect(call.line, "fouls", _during(call.line, given[:index]))
                raise GameFailedError(FailureKind.FALSE_FOUL, f"No hand was behind foul {call.rule}.")
        if missed := list((Counter(certain) - Counter(call.rule for call in given)).elements()):
            self.dispute(f"Foul {', '.join(missed)} was not called.")

    def dispute(self, complaint: str) -> NoReturn:
        raise GameFailedError(FailureKind.WRONG_RULING, complaint)

    def _compare_seats(self, given: Sequence[Call], rulings: Sequence[Ruling]) -> None:
        for call, due in zip(given, rulings, strict=True):
            if call.seat != due.seat:
                self.dispute(f"The referee ruled {call.rule} for seat {call.seat}, and the people for seat {due.seat}.")

    def _wrong_rulings(self, given: Sequence[Call], due: Sequence[str]) -> NoReturn:
        agreed = 0
        while agreed < min(len(given), len(due)) and given[agreed].rule == due[agreed]:
            agreed += 1
        line = given[min(agreed, len(given) - 1)].line if given else self._script.last
        self._script.expect(line, "rulings", [*_during(line, given[:agreed]), *due[agreed:]])
        self.dispute(f"The referee ruled {[call.rule for call in given]}, and the people {list(due)}.")

    def _act(self, line: str, pace_ms: int) -> None:
        if self._script.last > MOST_LINES:
            raise GameFailedError(FailureKind.STUCK, f"The game has not ended after {MOST_LINES} lines.")
        self._steps.act(Line(self._script.last, line), pace_ms)
        if self._table.snapshot is None:
            self._leaks.go_dark()
        self._look_for_leaks()

    def _watch(self, snapshot: Snapshot) -> None:
        if snapshot.ruled or snapshot.fouls:
            self._ruled += [Call(ruling.rule, self._script.last, ruling.seat) for ruling in snapshot.ruled]
            self._fouled += [Call(rule, self._script.last) for rule in snapshot.fouls]
            self.rules.update(snapshot.rulings)
            self.fouls.update(snapshot.fouls)
        self._screens.see(snapshot)
        self._leaks.see(snapshot)
        self._look_for_leaks()
        if snapshot.screen.question != self._question:
            self._asked(snapshot.screen.question)

    def _asked(self, question: str | None) -> None:
        self._question = question
        confirms_their_choice = self._script.lines[-1] == f"choose {question}"
        if question is None or confirms_their_choice:
            return
        self.questions += 1
        allowed, self._allowed = self._allowed, None
        if self._proper and question != allowed:
            self._script.expect(self._script.last, "question", None)
            raise GameFailedError(FailureKind.NEEDLESS_QUESTION, f"Proper play was asked {question}.")

    def _look_for_leaks(self) -> None:
        if leak := self._leaks.leak(self.now_ms):
            raise GameFailedError(FailureKind.LEAK, leak)

    def _shown(self) -> Snapshot:
        assert self._table.snapshot, "players do not read a screen that is off"
        return self._table.snapshot


def _during(line: int, calls: Sequence[Call]) -> list[str]:
    return [call.rule for call in calls if call.line == line]
