"""Judges a reader from a run of its polls, with a card lying on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from companion.contract.inputs import Empty, Fault, Reading, Tag, Unreadable
from companion.contract.names import Uid
from nfchub.rc522 import DEFAULT_GAIN_DB, GAINS_DB

# A sound reader misses one poll in about 240, since it calls again after a miss. So even one that is several times
# worse stays under this share of a trial, and a reader that reaches it will cause doubts in a game.
POOR_SHARE = 0.1
GAP_MS = 300  # so many misses in a row are a dropout, and no longer chance


@dataclass(frozen=True)
class TimedReading:
    reading: Reading
    start_us: int
    end_us: int


class Flaw(Enum):
    """What can be wrong with a reader. Each value is the remedy, apart from a change of gain."""

    DEAD = "Check its 3.3 V, GND, SDA, SCK, MOSI and MISO wires, and its soldering."
    LOOSE = "Look for a loose wire, and check that its 3.3 V holds up when its field comes on."
    GARBLING = "Try one card alone. If that does not help, shorten its wires, keep metal away, or replace it."
    DEAF = "Check its RST wire, bring it within 1 cm of the card and away from metal, or replace it."
    FOREIGN = "Take away any other card on or near it. If there is none, move it further from its neighbours."
    DROPOUT = "Check its 3.3 V supply and its RST wire, and bring it closer to the card."
    WEAK = "Bring it closer to the card, centre it under its place, and keep metal away."
    MISREAD = "Shorten its wires, and keep them apart from other readers'."
    CROSSTALK = "Centre it under its own place, or move it further from that one."

    def remedy(self, gain_db: int) -> str:
        """Return what to do about this flaw at this gain. A faint tag garbles, and so does too much gain."""
        step = GAINS_DB.index(gain_db)
        if self in (Flaw.WEAK, Flaw.DEAF, Flaw.GARBLING) and gain_db < GAINS_DB[-1]:
            return f"{self.value} For a small tag or a thick lid, raise the gain: {_try_gain(GAINS_DB[step + 1])}"
        if self in (Flaw.GARBLING, Flaw.FOREIGN, Flaw.MISREAD, Flaw.CROSSTALK) and gain_db > DEFAULT_GAIN_DB:
            return f"{self.value} A high gain can cause this too: {_try_gain(GAINS_DB[step - 1])}"
        return self.value


def _try_gain(gain_db: int) -> str:
    return f"try `companion doctor --gain-db {gain_db}`, and if that helps, put `gain_db = {gain_db}` in the settings."


@dataclass(frozen=True)
class ReaderProblem:
    flaw: Flaw
    cause: str  # it follows the reader's name


@dataclass(frozen=True)
class Trial:
    """A run of polls of one reader."""

    polls: Sequence[TimedReading]

    def count(self, kind: type) -> int:
        return sum(isinstance(poll.reading, kind) for poll in self.polls)

    @property
    def uids(self) -> Counter[Uid]:
        return Counter(poll.reading.uid for poll in self.polls if isinstance(poll.reading, Tag))

    @property
    def card(self) -> Uid | None:
        """The UID that was read most."""
        return next((uid for uid, _ in self.uids.most_common(1)), None)

    @property
    def keeps_changing(self) -> bool:
        return len(self.uids) > max(2, self.count(Tag) // 2)

    @property
    def ends_empty(self) -> bool:
        return self.polls[-1].reading == Empty()

    @property
    def longest_gap_ms(self) -> int:
        gap = self._longest_gap()
        return (gap[-1].end_us - gap[0].start_us) // 1000 if gap else 0

    def bus_problem(self) -> ReaderProblem | None:
        """Return the problem if the reader does not always answer on SPI, which is all that shows without a card."""
        faults = self.count(Fault)
        if faults == len(self.polls):
            return ReaderProblem(Flaw.DEAD, "does not answer on SPI")
        return ReaderProblem(Flaw.LOOSE, f"gave no answer on SPI in {self._share(faults)}") if faults else None

    def problem(self, card: Uid | None, misread: frozenset[Uid] = frozenset()) -> ReaderProblem | None:
        """Return the reader's gravest problem, if any, given that this card lay on it throughout."""
        poor, foreign = POOR_SHARE * len(self.polls), self.uids.keys() - {card} - misread
        if problem := self.bus_problem():
            return problem
        if self.count(Unreadable) >= poor:
            return ReaderProblem(Flaw.GARBLING, f"garbled the card's answer in {self._share(self.count(Unreadable))}")
        if not self.uids:
            return ReaderProblem(Flaw.DEAF, "answers on SPI but does not hear the card")
        if foreign:
            reads = sum(self.uids[uid] for uid in foreign)
            return ReaderProblem(Flaw.FOREIGN, f"read another card in {self._share(reads)}")
        if self.longest_gap_ms >= GAP_MS and self.count(Empty) - len(self._longest_gap()) < poor:
            return ReaderProblem(Flaw.DROPOUT, f"lost the card for {self.longest_gap_ms} ms")
        if self.count(Empty) >= poor:
            return ReaderProblem(Flaw.WEAK, f"is weak: it missed the card in {self._share(self.count(Empty))}")
        return ReaderProblem(Flaw.MISREAD, "gave a wrong UID that passed every check") if misread else None

    def _longest_gap(self) -> list[TimedReading]:
        runs = groupby(self.polls, lambda poll: poll.reading)
        return max((list(run) for reading, run in runs if reading == Empty()), key=len, default=[])

    def _share(self, count: int) -> str:
        return f"{count} of {len(self.polls)} polls"
