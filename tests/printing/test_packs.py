"""Packs as owners write them."""

import csv
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
import reportlab
from PIL import Image

from companion.catalog import box_from
from companion.cli import main
from companion.contract.errors import CompanionError
from tests.printing.measuring import LAYOUT, Glued, pages_of, print_one

LONG = "Greater Northern White-cheeked Crested Gibbon"
UNBROKEN = "Donaudampfschifffahrtsgesellschaftskapitänsmützenpapagei"


def pack(folder, game, **tables):
    """Write our pack with cells changed: `species={(0, "name"): "Okapi"}`. A table of None is left out."""
    ours = Path(str(files(f"companion.games.{game.replace('-', '_')}") / "pack"))
    folder = Path(shutil.copytree(ours, folder / "pack"))
    (folder / "pack.toml").write_text(f'format = 1\ngame = "{game}"\nname = "Ours"\n')
    for table, changes in tables.items():
        file = folder / f"{table}.csv"
        rows = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
        file.unlink()
        if changes is not None:
            for (row, column), cell in changes.items():
                rows[row][column] = cell
            with file.open("w", encoding="utf-8", newline="") as stream:
                writer = csv.DictWriter(stream, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
    return folder


def females(folder, *names, **options):
    """Return what is on each card, well inside its frame, and the warnings."""
    box = box_from(pack(folder, "rare-species", species={(row, "name"): name for row, name in enumerate(names)}))
    printed = print_one(box, "cards", **options)
    sheet = pages_of(printed.pdf)[2]
    inside = [sheet.text_in(left + 4, top + 4, right - 4, bottom - 3) for left, top, right, bottom in sheet.cards()]
    return inside[: len(names)], printed.warnings


def test_long_names_are_fitted_whole(tmp_path):
    (wrapped, split), warnings = females(tmp_path, LONG, UNBROKEN)
    assert (wrapped, split.replace(" ", ""), warnings) == (LONG, UNBROKEN, ())


def test_a_name_that_cannot_be_fitted_is_reported_and_no_part_of_it_printed(tmp_path):
    (card,), (warning,) = females(tmp_path, " ".join([LONG] * 8))
    assert card == ""
    assert LONG in warning
    assert "Shorten it" in warning


def test_other_alphabets_print_and_markup_is_only_text(tmp_path):
    names = ("Амурский тигр", "Θαλάσσια χελώνα", "Hổ Đông Dương", "<b>{name}</b> (\\")
    assert females(tmp_path, *names) == (list(names), ())


def test_letters_that_cannot_be_printed_are_reported_and_leave_a_line(tmp_path):
    cards, (chinese, arabic, hindi) = females(tmp_path, "Panda 熊猫", "نمر", "बाघ")
    assert {card.strip("_") for card in cards} == {""}
    assert "since 熊猫 cannot be printed" in chinese
    assert "--font" in chinese
    assert "join or run from the right" in arabic
    assert "join or run from the right" in hindi


@pytest.mark.slow
def test_an_owners_font_supplies_what_ours_lack(tmp_path):
    name = "Tiger \N{INCREMENT}"  # a sign that is only in the face that comes with reportlab has
    font = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    assert females(tmp_path / "without", name)[1]
    assert females(tmp_path / "with", name, font=font)[1] == ()


def test_a_font_that_is_none_is_refused(tmp_path):
    (font := tmp_path / "notes.ttf").write_text("Not a font at all")
    with pytest.raises(CompanionError, match="Use a TrueType one"):
        females(tmp_path, "Tiger", font=font)


def test_a_blank_animal_has_its_number_and_the_screens_name_for_it(tmp_path):
    box = box_from(pack(tmp_path, "rare-species", species={(2, "name"): "", (2, "picture"): ""}))
    for sheet in pages_of(print_one(box, "cards").pdf)[::2]:
        assert sheet.text_in(*sheet.cards()[2]).startswith("3 Pair 3")


@pytest.mark.slow
def test_an_owners_picture_is_printed_from_its_file_and_not_from_the_small_copy(tmp_path):
    folder = pack(tmp_path, "rare-species", species={(0, "picture"): "stripes.png"})
    stripes = Image.new("RGB", (300, 300), "#ff0000")
    for x in range(0, 300, 2):  # too fine for the copy, which is 160 pixels wide
        stripes.paste("#0000ff", (x, 0, x + 1, 300))
    stripes.save(folder / "stripes.png")
    assert main(["print", "rare-species", "--pack", str(folder), "--out", str(tmp_path)]) == 0
    sheet = pages_of(tmp_path / "rare-species-cards-a4.pdf")[2]
    left, top, _, _ = sheet.cards()[0]
    patch = sheet.picture(16).crop([round(16 * edge) for edge in (left + 22, top + 20, left + 30, top + 24)])
    palest_red, deepest_red = patch.getchannel("R").getextrema()
    assert deepest_red - palest_red > 120


def test_only_texts_that_are_still_ours_are_credited_to_a_model(tmp_path):
    def foot(name, species):
        box = box_from(pack(tmp_path / name, "rare-species", species=species))
        return pages_of(print_one(box, "guide").pdf)[0].text

    edited = foot("edited", {(0, "name"): "Okapi"})
    rewritten = foot("rewritten", {(row, "fact"): f"We saw {row} of these at the zoo." for row in range(12)})
    assert "The pack is its owner's. Some of its texts are the companion's, which a language model wrote" in edited
    assert "The pack is its owner's" in rewritten
    assert "language model" not in rewritten


def test_a_squares_own_text_and_a_long_kind_are_whole_wherever_they_are_printed(tmp_path):
    told, name = (
        "A storm! Shelter in a cave, and tell everyone a story about your animal",
        "Inflatable river rescue boat",
    )
    changes = {"squares": {(1, "square"): "other", (1, "value"): told}, "cards": {(2, "name"): name}}
    box = box_from(pack(tmp_path, "endangered", **changes))
    for part, texts in (("board", (told, name)), ("checklists", (name,))):
        printed = print_one(box, part)
        assert printed.warnings == ()
        assert all(any(text in page.text for page in pages_of(printed.pdf)) for text in texts)


def test_a_pack_of_cards_alone_gets_slots_and_no_pamphlets(tmp_path):
    box = box_from(pack(tmp_path, "endangered", squares=None, pamphlets=None))
    assert [one.id for one in box.game.printables(box.pack, LAYOUT)] == [
        "guide",
        "board",
        "cards",
        "checklists",
        "pawns",
    ]
    board = print_one(box, "board")
    assert (board.warnings, Glued(board.pdf).error_mm((90, -60)) < 1) == ((), True)
