"""Keeps one worked-out value for as long as what it follows from stays the same."""

from collections.abc import Callable
from operator import is_
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    """A cache of one value."""

    def __init__(self) -> None:
        self._kept: tuple[tuple[object, ...], T] | None = None

    def of(self, work_out: Callable[[], T], *basis: object) -> T:
        """Return the value, worked out again only if the basis is not the very same objects as last time."""
        if self._kept is None or not all(map(is_, basis, self._kept[0])):
            self._kept = basis, work_out()
        return self._kept[1]
