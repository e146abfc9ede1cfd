"""Joins a tag list to what a store already has."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from companion.config.tag_list.details import is_same_box
from companion.config.tag_list.table import COPY, BoxCard, TagList, faces_of
from companion.contract.journal import Saved, Tagged, Unshelved, Write
from companion.contract.names import Uid, pile_of
from companion.contract.pack import Problem
from companion.engine.box import Box, shelf


@dataclass(frozen=True)
class Merge:
    """The writes that would import a tag list, and the reasons not to make them."""

    writes: Sequence[Write]  # for one commit
    clashes: Sequence[Problem]  # what they would overwrite
    gaps: Sequence[Problem]


def merge(listed: TagList, fitted: Sequence[Box], saved: Saved) -> Merge:
    """Return the writes that join a list to the store. Where the two differ, the list wins.

    Stored tags that it says nothing of are kept, unless their box is replaced by a different one.
    """
    stored = {box.id: box for box in saved.boxes}
    new = {
        name: box for name, (box, _) in listed.boxes.items() if not (name in stored and is_same_box(box, stored[name]))
    }
    replaced = [name for name in new if name in stored]
    before = {(tag.box, tag.card): tag.uid for tag in saved.tags if tag.uid and tag.box not in replaced}
    uids = {uid for uid, _ in listed.tags.values()}
    after = {key: uid for key, uid in before.items() if uid not in uids}
    gaps = list(_gaps(listed, after))
    after |= {key: uid for key, (uid, _) in listed.tags.items()}
    for box in shelf(fitted, (stored | new).values()):
        for pile in {face.pile for face in faces_of(box) if face.pile}:
            _close_up(box.id, pile, after)
    writes: list[Write] = [*map(Unshelved, replaced), *new.values()]
    writes += [Tagged(*key, None) for key, uid in before.items() if after.get(key) != uid]
    writes += [Tagged(*key, uid) for key, uid in after.items() if before.get(key) != uid]
    return Merge(writes, list(_clashes(listed, before, replaced)), gaps)


def _clashes(listed: TagList, before: dict[BoxCard, Uid], replaced: Collection[str]) -> Iterator[Problem]:
    for name in replaced:
        row = listed.boxes[name][1]
        yield Problem(row.file, row.line, f"the store has a different box called {name}, which would be forgotten.")
    holders = {uid: key for key, uid in before.items()}
    for (box, card), (uid, row) in listed.tags.items():
        if (was := before.get((box, card), uid)) != uid:
            yield Problem(row.file, row.line, f"{card} of {box} has another tag in the store, {was}.")
        elif (other := holders.get(uid, (box, card))) != (box, card):
            yield Problem(row.file, row.line, f"in the store, the tag {uid} is on {other[1]} of {other[0]}.")


def _gaps(listed: TagList, kept: Collection[BoxCard]) -> Iterator[Problem]:
    for (box, card), row in listed.piled.items():
        number = _number(card)
        before = box, f"{pile_of(card)}-{number - 1}"
        if number > 1 and before not in listed.piled and before not in kept:
            cause = f"{box} has {card} but no {before[1]}. Number the copies in a pile from 1, with no gaps."
            yield Problem(row.file, row.line, cause)


def _close_up(box: str, pile: str, tags: dict[BoxCard, Uid]) -> None:
    """Close the gaps in a pile that has lost tags to other cards, by giving its last copies the free numbers."""
    numbers = {_number(card) for its_box, card in tags if its_box == box and pile_of(card) == pile} - {0}
    whole = set(range(1, len(numbers) + 1))
    for free, last in zip(sorted(whole - numbers), sorted(numbers - whole), strict=True):
        tags[box, f"{pile}-{free}"] = tags.pop((box, f"{pile}-{last}"))


def _number(card: str) -> int:
    return int(copy[1]) if (copy := COPY.fullmatch(card)) else 0
