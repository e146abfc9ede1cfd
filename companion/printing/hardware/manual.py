"""Everything for one build, by file name."""

from importlib.resources import files

from companion.contract.paper import Board, Printable
from companion.contract.prompt import message, verbatim
from companion.packs.shipped import load_words
from companion.printing.files import BLANK_SEAL, sealed
from companion.printing.footer import foot
from companion.printing.hardware import diagrams
from companion.printing.hardware.pages import pad_page, tray_page
from companion.printing.hardware.tray_plan import Tray
from companion.printing.hardware.tray_template import template, tray_svg
from companion.printing.paper import Paper
from companion.printing.tiles import tile
from companion.screens.words import Words


def texts(tray: Tray | None) -> dict[str, str]:
    """What needs no other tool. A tray starts as the pad build, so it has those files too."""
    made = {"pad.md": pad_page(), "pad-wiring.yml": diagrams.pad_source()}
    if tray:
        made["hub-wiring.yml"] = diagrams.hub_source()
        made |= {f"{tray.build}.md": tray_page(tray), f"{tray.build}.svg": tray_svg(tray, _words())}
    return made


def signed(name: str, text: str) -> bytes:
    """With a digest of itself, so that a file which its owner has changed is not replaced."""
    note = f"Made by `companion hardware`. {BLANK_SEAL}"
    return sealed((f"{text}# {note}\n" if name.endswith(".yml") else f"{text}\n<!-- {note} -->\n").encode())


def template_pdf(tray: Tray, paper: Paper) -> bytes:
    """The template in tiles, for a printer that is smaller than the tray. It needs reportlab."""
    from companion.printing.pdf import Pdf
    from companion.printing.typefaces import Typefaces

    title = f"The underside of the {tray.build} build"
    printable = Printable("template", verbatim(title), message("print.stock.paper"), ())
    pdf = Pdf(title, paper, False, _words(), Typefaces(None), {})
    sides = list(tile(Board(template(tray).marks), paper))
    for number, side in enumerate(sides, 1):
        name = message("print.sheet", name=printable.name, number=number, count=len(sides))
        pdf.add(side, foot(name, printable, side, verbatim("It is the board's mirror image.")))
    return pdf.finished()


def _words() -> Words:
    sources = (files("companion.screens") / "words.toml", files("companion.printing") / "print-words.toml")
    return Words([load_words(source) for source in sources])
