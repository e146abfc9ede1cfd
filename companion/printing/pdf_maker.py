"""Makes finished PDFs of any game's printables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from companion.contract.language import ENGLISH, Language
from companion.contract.layout import Layout
from companion.contract.pack import Pack
from companion.contract.paper import Board, Cutouts, Page, Printable
from companion.contract.prompt import message
from companion.engine.box import Box
from companion.printing.alignment import alignment_sides
from companion.printing.cutouts import Backs, cut_out
from companion.printing.footer import credit_for, footer
from companion.printing.paper import Paper, SheetSide, print_words
from companion.printing.pdf import Pdf
from companion.printing.tiles import tile
from companion.printing.typefaces import Typefaces


@dataclass(frozen=True)
class Printed:
    """One finished PDF, with its file's name."""

    file: str
    pdf: bytes
    sheets: int
    two_sided: bool
    warnings: tuple[str, ...]


class PdfMaker:
    """Makes the PDFs of one box, with one choice of paper, font, language and backs.

    `shipped` is our own pack for that box. `originals` are the files of the box's own pictures, by code.
    """

    def __init__(
        self,
        box: Box,
        shipped: Pack,
        paper: Paper,
        font: Path | None = None,
        originals: Mapping[str, Path] | None = None,
        language: Language = ENGLISH,
        backs: Backs | None = None,
    ) -> None:
        self._box, self._shipped, self._paper = box, shipped, paper
        self._faces, self._originals, self._backs = Typefaces(font), originals or {}, backs or Backs()
        self._words = print_words(box.words).in_language(language)

    def everything(self, layout: Layout) -> list[Printed]:
        return [self.one(printable) for printable in self._box.game.printables(self._box.pack, layout)]

    def one(self, printable: Printable) -> Printed:
        return self._printed(printable, [side for part in printable.parts for side in self._sides(part)])

    def test_sheet(self) -> Printed:
        printable = Printable("test", message("print.part.test"), message("print.test.advice"), ())
        return self._printed(printable, alignment_sides(self._backs.offset_mm))

    def _printed(self, printable: Printable, sides: list[SheetSide]) -> Printed:
        game, say = self._box.game.info, self._words.say
        sheets = sum(not side.is_back for side in sides)
        name, two_sided = message("print.name", game=game.name, part=printable.name), sheets < len(sides)
        pdf = Pdf(say(name), self._paper, two_sided, self._words, self._faces, self._originals)
        credit, number = credit_for(self._box, self._shipped, printable), 0
        for side in sides:
            number += not side.is_back
            title = message("print.back-of" if side.is_back else "print.sheet", name=name, number=number, count=sheets)
            pdf.add(side, footer(title if len(sides) > 1 else name, printable, side, credit))
        warnings = [warning for part in printable.parts if isinstance(part, Board) for warning in part.warnings]
        ending = "" if self._words.language == ENGLISH else f"-{self._words.language}"
        file = f"{game.id}-{printable.id}-{self._paper.name.lower()}{ending}.pdf"
        english = self._words.in_language(ENGLISH).say  # warnings are for the terminal
        return Printed(file, pdf.finished(), sheets, two_sided, tuple(map(english, [*warnings, *pdf.warnings])))

    def _sides(self, part: Page | Board | Cutouts) -> Iterator[SheetSide]:
        match part:
            case Page(marks):
                yield SheetSide(marks)
            case Board():
                yield from tile(part, self._paper)
            case Cutouts():
                yield from cut_out(part, self._paper, self._backs)
