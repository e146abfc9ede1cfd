"""The footer of every sheet: what it is, what to do with it, whose work it shows, and a ruler."""

from collections.abc import Iterator

from companion.contract.drawing import Line
from companion.contract.pack import Pack
from companion.contract.paper import INK, PAGE_MM, Group, Mark, Paragraph, Print, Printable, Text
from companion.contract.prompt import Message, message, verbatim
from companion.engine.box import Box
from companion.printing.paper import MARK, SheetSide
from companion.printing.tiles import KEY_MM

RULER_MM = 100
SMALL_MM = 2.15
GREY = "#55524b"
SENTENCE_WORDS = 4  # fewer, and two people may well have chosen the same


def footer(title: Message, printable: Printable, side: SheetSide, credit: Message) -> Print:
    """Return a sheet's footer, which is `PAGE_MM` wide and `FOOTER_MM` high."""
    left, right = -PAGE_MM[0] / 2, PAGE_MM[0] / 2 - 2
    start = left + (KEY_MM[0] + 2.5 if side.key else 0)
    end = right - RULER_MM - 4
    about = (Paragraph(title, 2.9, INK, bold=True), Paragraph(credit, SMALL_MM, GREY, above_mm=0.3))
    advice = message("print.advice", advice=printable.advice, how=side.how or verbatim(""))
    return (
        *([Group((left + KEY_MM[0] / 2 + 0.2, 0.7), side.key)] if side.key else []),
        Text(((start + end) / 2, 0.7), (end - start, 13.4), about, centred=False, from_top=True),
        Text((right - RULER_MM / 2, -2.5), (RULER_MM, 7), (Paragraph(advice, 2.5),), centred=False, from_top=True),
        Group((right - RULER_MM, 7.2), tuple(_ruler())),
    )


def _ruler() -> Iterator[Mark]:
    yield Line(((0, 0), (RULER_MM, 0)), MARK)
    for at in range(RULER_MM + 1):
        yield Line(((at, 0), (at, -(2.8 if at % 10 == 0 else 1.8 if at % 5 == 0 else 1))), MARK)
    yield Text((RULER_MM / 2, -4.4), (RULER_MM, 3), (Paragraph(message("print.ruler"), SMALL_MM, GREY),), False)


def credit_for(box: Box, shipped: Pack, printable: Printable) -> Message:
    """Return the words that say whose pictures and texts a file has.

    An owner's pack often begins as a copy of ours, and then some of its sentences are still the model's.
    """
    if _cells(box.pack) == _cells(shipped):
        whose = "ours-with-texts" if printable.pack_texts else "ours"
    elif printable.pack_texts and _sentences(box.pack) & _sentences(shipped):
        whose = "borrowed"
    else:
        whose = "own"
    art = message("print.credit.some-art" if box.pack.pictures else "print.credit.art")
    return message(f"print.credit.{whose}", art=art)


def _cells(pack: Pack) -> set[str]:
    return {cell for rows in pack.tables.values() for row in rows for cell in row.cells.values() if cell}


def _sentences(pack: Pack) -> set[str]:
    sentences = (part.strip(".") for cell in _cells(pack) if cell.endswith((".", "!")) for part in cell.split(". "))
    return {sentence for sentence in sentences if len(sentence.split()) >= SENTENCE_WORDS}
