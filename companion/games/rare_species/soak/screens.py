"""Whom each screen must name, by the people's account."""

from collections.abc import Collection

from companion.contract.prompt import Screen
from companion.contract.soak import ADDRESSEE, MARKED, PAWNS, SCORES, STANDING
from companion.games.rare_species.soak.account import Account

RESULTS = ("wins", "tie", "solo.done", "solo.ended")
TO_THE_MOVER = ("roll", "turn", "last-turn", "rolled", "move", "try", "try-own", "release", "score")
MISSES = ("R9", "R11", "R13")
# The screens that tell of a try or a release, and the rulings that each may follow.
VERDICTS = {
    "verdict.match": ("R8",),
    "verdict.stolen": ("R12",),
    "verdict.pair": ("R10", "R12"),
    "verdict.miss": MISSES,
    "errand.cage": ("R8", "R12"),
    "errand.park": ("R10", "R12"),
    "errand.back": MISSES,
    "errand.free": ("R14",),
}


def title_of(screen: Screen) -> str:
    return screen.prompt.title.id.removeprefix("rare-species.")


class Seats:
    """The seats to be named at one moment. Unless a screen is known to be about another, it may name only the mover."""

    def __init__(self, account: Account) -> None:
        self._account = account.copy()

    def on(self, screen: Screen, where: str) -> Collection[object] | None:
        account, title = self._account, title_of(screen)
        if where == STANDING:
            return [(seat, account.standing(seat)) for seat in account.seats]
        if where == MARKED:
            return account.last_zone if title in VERDICTS else None  # any other map is a fix's, and is followed
        if title in RESULTS:
            return self._in_the_result(title, where)
        if title in VERDICTS:
            return [ruling.seat for ruling in account.last_rulings if ruling.rule in VERDICTS[title]]
        if where == SCORES:
            return [account.points]
        if where == PAWNS:
            return [(account.turn,)]
        if where == ADDRESSEE:
            return [account.turn] if title in TO_THE_MOVER else [account.turn, None]
        if where == "rare-species.skipped":
            return [ruling.seat for ruling in account.last_rulings if ruling.rule == "R6"]
        if where.startswith("rare-species.why."):
            return self._explained(int((screen.keys.picked or "").removeprefix("page-")))
        return [account.turn]

    def _in_the_result(self, title: str, where: str) -> Collection[object]:
        winners, points = self._account.winners, self._account.points
        if not winners or (title == "tie") != (len(winners) > 1):
            return []
        if where == ADDRESSEE:
            return winners if title == "wins" else [None]
        if where == SCORES:
            return [points] if title == "wins" or points.count(max(points)) == len(winners) else []
        return [winners] if where == PAWNS else winners

    def _explained(self, page: int) -> Collection[object] | None:
        """Each ruling has a page of "Why?". Those that end the game are for nobody, and show no name."""
        seats = [ruling.seat for ruling in self._account.last_rulings[page - 1 : page]]
        return None if seats == [None] else seats
