"""`companion print`: writes a game's board, cards, pieces and guide as PDFs, to print and play."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.util import find_spec
from pathlib import Path

from companion.catalog import box_from, check_pack
from companion.cli.boxes import box_for_game, game_ids
from companion.cli.options import add_settings, settings_of
from companion.config.layouts import layout_and_wiring
from companion.contract.errors import CompanionError
from companion.printing.cutouts import Backs
from companion.printing.files import save
from companion.printing.paper import MOST_OFFSET_MM, PAPERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=f"one of {game_ids()}")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the PDFs")
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, default="a4", help="(%(default)s)")
    parser.add_argument("--pack", type=Path, metavar="DIR", help="a pack of your own, in place of ours")
    parser.add_argument("--font", type=Path, metavar="FILE", help="a TrueType font, for letters that ours lack")
    parser.add_argument("--test-sheet", action="store_true", help="write only a sheet that measures --back-offset")
    backs = parser.add_mutually_exclusive_group()
    backs.add_argument(
        "--back-offset",
        type=_offset_mm,
        nargs=2,
        default=(0, 0),
        metavar=("RIGHT", "DOWN"),
        help="move the backs by these millimetres, which may be negative",
    )
    backs.add_argument("--fold", action="store_true", help="put fronts and backs on one side, to fold and glue")
    parser.add_argument("--force", action="store_true", help="replace files that this command did not make")
    add_settings(parser, "layout", "language")


def _offset_mm(typed: str) -> float:
    found = re.fullmatch(r"([-+]?[0-9]*[.,]?[0-9]+) ?(mm)?,?", typed.strip().replace("\N{MINUS SIGN}", "-"))
    if not found or abs(offset_mm := float(found[1].replace(",", "."))) > MOST_OFFSET_MM:
        raise ArgumentTypeError(
            f"{typed[:20]!r} is not from -{MOST_OFFSET_MM} to {MOST_OFFSET_MM} mm. "
            "Give the two numbers from --test-sheet, such as 3 -1.5, or use --fold."
        )
    return offset_mm


def main(args: Namespace) -> int:
    if args.fold and args.test_sheet:
        raise CompanionError("Folded cards need no test sheet. Leave out --fold or --test-sheet.")
    if not find_spec("reportlab"):
        raise CompanionError(
            "Printing needs reportlab, which is not installed. "
            f"In the project's folder, run: {sys.executable} -m pip install '.[print]'"
        )
    from companion.printing.pdf_maker import PdfMaker

    shipped = box_for_game(args.game)
    box = box_from(args.pack) if args.pack else shipped
    if box.kind is not shipped.kind:
        games = " and ".join(game.info.id for game in box.games)
        raise CompanionError(f"{args.pack} is a pack for {games}, and not for {args.game}. Name another game or pack.")
    box, settings = box.for_game(shipped.game), settings_of(args)
    layout, _ = layout_and_wiring(settings, learnt=False)
    pictures = check_pack(args.pack).picture_files if box.pack.pictures else {}
    originals = {code: args.pack / name for code, name in pictures.items()}
    backs = Backs(args.fold, tuple(args.back_offset))
    maker = PdfMaker(box, shipped.pack, PAPERS[args.paper], args.font, originals, settings.language, backs)
    printed = [maker.test_sheet()] if args.test_sheet else maker.everything(layout)
    save(args.out, {one.file: one.pdf for one in printed}, force=args.force)
    for one in printed:
        sides = "both sides, flipped on the long edge" if one.two_sided else "one side"
        print(f"{args.out / one.file}: {one.sheets} sheet{'s' * (one.sheets > 1)}, {sides}")
    print("Print at 100%, and check the ruler on the first sheet before you print the rest.")
    if backs == Backs() and not args.test_sheet:
        print("To line the backs up with the fronts, use --test-sheet. To print on one side only, use --fold.")
    for warning in dict.fromkeys(warning for one in printed for warning in one.warnings):
        files = ", ".join(one.file for one in printed if warning in one.warnings)
        print(f"{files}: warning: {warning}", file=sys.stderr)
    return 0
