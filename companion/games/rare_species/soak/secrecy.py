"""What is secret by the people's account. A male shares his mate's name, so each output has its own list."""

import re
from collections.abc import Iterable, Set
from math import inf

from companion.contract.pack import Pack
from companion.games.rare_species.soak.account import Account

CARD_ID = re.compile(r"female-\d+")  # no output has any use for one
ALREADY_BACK_MS = 2000  # she is named this long, however soon she is in a place
NOTICED_MS = 1000  # any change is acted on within this
NOTICE_MS = 4000  # a tapped male's name is off the screen by then


class Secrecy:
    def __init__(self, pack: Pack) -> None:
        rows = pack.tables["species"]
        self._names = {int(row.need("number")): row.need("name") for row in rows}
        self._signs = {row.need(column): row.need("name") for row in rows for column in ("name", "picture", "fact")}
        self._found: dict[str, Set[str]] = {}
        self._everyone = frozenset(self._names.values())
        self._sought: Set[str] = self._everyone  # the males are named as they are dealt
        self._paired: Set[str] = frozenset()
        self._tapped_until_ms: dict[str, int] = {}
        self._shown_until_ms: dict[str, float] = {}
        self._verdict_ms = 0

    def named_in(self, text: str) -> Set[str]:
        if text not in self._found:
            self._found[text] = {name for sign, name in self._signs.items() if sign in text} | {*CARD_ID.findall(text)}
        return self._found[text]

    def may_name(self, output: str, now_ms: int) -> Set[str]:
        match output:
            case "game.males":
                return self._everyone
            case "game.sought":
                return self._sought
            case "game.seats":
                return self._paired
        shown = {name for name, until_ms in self._shown_until_ms.items() if now_ms <= until_ms}
        if output != "screen":
            return shown | self._paired
        tapped = {name for name, until_ms in self._tapped_until_ms.items() if now_ms <= until_ms}
        return shown | tapped | self._paired | self._sought

    def foresee(self, account: Account) -> None:
        """While a move is being made, the referee may be on either side of it."""
        sought, paired = self._sought, self._paired
        self.follow(account)
        self._sought, self._paired = self._sought | sought, self._paired | paired

    def follow(self, account: Account) -> None:
        self._sought = {self._names[account.sought]} if account.sought else set()
        self._paired = {self._names[species] for species in account.parked}

    def may_seek(self, males: Iterable[int]) -> None:
        self._sought = self._sought | {self._names[species] for species in males}

    def male_tapped(self, species: int, now_ms: int) -> None:
        self._tapped_until_ms[self._names[species]] = now_ms + NOTICE_MS

    def turned_over(self, species: int) -> None:
        self._shown_until_ms[self._names[species]] = inf

    def verdict_given(self, now_ms: int) -> None:
        self._verdict_ms = now_ms

    def set_down(self, species: int, now_ms: int) -> None:
        """In a place where a reader can see her."""
        if self._shown_until_ms.get(self._names[species]) == inf:
            self._shown_until_ms[self._names[species]] = max(self._verdict_ms + ALREADY_BACK_MS, now_ms + NOTICED_MS)

    def close(self) -> None:
        """After a roll or an undo, no female is named."""
        self._shown_until_ms.clear()
