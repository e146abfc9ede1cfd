"""Keeps one worked-out value for as long as what it follows from stays the same."""

from collections.abc import Callable
from operator import is_
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    def __init__(self) -> None:
        self._kept: tuple[tuple[object, ...], T] | None = None

    def of(self, work_out: Callable[[], T], *basis: object) -> T:
        """The basis is immutable, so it is compared by identity, which costs next to nothing."""
        if self._kept is None or not all(map(is_, basis, self._kept[0])):
            self._kept = basis, work_out()
        return self._kept[1]
