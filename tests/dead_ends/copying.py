"""Copies a virtual table in mid-play, so that the search can try several moves from one state."""

from collections import Counter
from enum import Enum
from functools import cache
from types import CellType, FunctionType, MethodType

from companion.store.database import memory_store


class WriteLog:
    """A store that is cheap to copy. It keeps what was committed, and has a real store answer what is asked."""

    def __init__(self):
        self.commits, self.known_for, self.known = (), None, {}

    def was_opened_elsewhere(self):
        return False

    def commit(self, writes):
        if writes:
            self.commits = (*self.commits, tuple(writes))

    def __getattr__(self, read):
        """Return any of a store's methods that read."""
        if read.startswith("_"):
            raise AttributeError(read)
        if self.known_for is not self.commits:
            self.known_for, self.known = self.commits, {}

        def answer(*args):
            if (read, args) not in self.known:
                with memory_store() as store:
                    store.commit([write for writes in self.commits for write in writes])
                    self.known[read, args] = getattr(store, read)(*args)
            return self.known[read, args]

        return answer


def copy_of(table):
    """Return a table in the same state, which nobody watches."""
    return _copy(table, {id(table._watch): _ignore})


def _ignore(snapshot):
    pass


@cache
def _may_change(kind):
    if kind in (list, set, dict, Counter, MethodType, FunctionType, WriteLog):
        return True
    frozen = hasattr(kind, "__dataclass_params__") and kind.__dataclass_params__.frozen
    return kind.__module__.startswith("companion.") and not (frozen or issubclass(kind, tuple | Enum))


def _copy(thing, copies):
    """Unlike `deepcopy`, it shares what is immutable, and gives a closure the copies of what it refers to."""
    if id(thing) in copies:
        return copies[id(thing)]
    if not _may_change(type(thing)):
        return thing
    match thing:
        case list():
            copy = [_copy(item, copies) for item in thing]
        case set() | Counter():
            copy = thing.copy()
        case dict():
            copy = {key: _copy(item, copies) for key, item in thing.items()}
        case MethodType():
            copy = MethodType(thing.__func__, _copy(thing.__self__, copies))
        case FunctionType():
            cells = tuple(CellType(_copy(cell.cell_contents, copies)) for cell in thing.__closure__ or ())
            copy = FunctionType(thing.__code__, thing.__globals__, None, thing.__defaults__, cells)
        case _:
            copy = copies[id(thing)] = object.__new__(type(thing))
            vars(copy).update({name: _copy(value, copies) for name, value in vars(thing).items()})
    return copies.setdefault(id(thing), copy)
