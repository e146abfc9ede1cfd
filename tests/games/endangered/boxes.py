"""Endangered with a pack made up for one test."""

from dataclasses import replace

from companion.catalog import shipped_boxes
from companion.contract.pack import Pack, Row
from companion.sim.scripts.runner import play

BOX = next(box for box in shipped_boxes() if box.kind.id == "endangered")


def rows(table, text):
    columns, *lines = (line.strip().split(",") for line in text.strip().splitlines())
    return tuple(
        Row(f"{table}.csv", number, dict(zip(columns, cells, strict=False))) for number, cells in enumerate(lines, 2)
    )


def box_with(**tables):
    """The shipped pack, with these tables in place of its own. None leaves a table out."""
    merged = {**BOX.pack.tables, **tables}
    return replace(BOX, pack=Pack("A test's", {name: table for name, table in merged.items() if table is not None}))


def squares(outer, inner="nothing; nothing; nothing"):
    """Each track from square 1, as in "start; draw 2; enter 1"."""
    lines = [
        ",".join([track, str(number), *square.strip().split(maxsplit=1)])
        for track, listed in (("outer", outer), ("inner", inner))
        for number, square in enumerate(listed.split(";"), 1)
    ]
    return rows("squares", "\n".join(["track,number,square,value", *lines]))


def played(box, text):
    """The last record of a script, whose lines may also be parted by semicolons."""
    return list(play("test.table", "game endangered\n" + text.replace(";", "\n"), [box]))[-1].record


def touches(cards, slot="seat-1"):
    return "".join(f"touch {card} {slot}\n" for card in cards.split())
