"""Tag lists, through `companion enrol --export` and `--import`."""

import csv
import io
import re
from dataclasses import replace
from random import Random

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.config.tag_list.details import is_same_box
from companion.config.tag_list.uids import BadUidError, read_uid
from companion.contract.journal import Shelved, Tagged
from companion.contract.own_box import CardKind, as_draft
from companion.store.archive import Archive
from companion.store.database import open_store
from tests.packs.folders import workbook

RARE, ENDANGERED = shipped_boxes()[:2]
NAMES = ["=1+1", 'Żubr, "the" 牛', "1-2", "@home; a  b", "007"]
PAIRS = RARE.kind.editor.pack([CardKind(str(n), *NAMES[n - 1 : n]) for n in range(1, 13)])
PILES = as_draft(ENDANGERED.kind.editor.pack([CardKind("pile-1", "+Rope", deck="equipment")]))
PICTURED = replace(RARE.pack, name="Farm", pictures={"own-0123456789abcdef": "AAAA" * 9000})
BOXES = [
    Shelved("rare-species.own-1", "rare-species", "=cmd|' /C calc'!A0\n\u200b", PAIRS, own=True),
    Shelved("endangered.own-1", "endangered", "", PILES, own=True),
    Shelved("endangered.copy-2", "endangered", "", ENDANGERED.pack),
    Shelved("rare-species.copy-2", "rare-species", "Farm (2)", PICTURED),
]
TAGS = {
    Tagged("rare-species", "male-1", "04123456789012"),
    Tagged("rare-species", "female-1", "412e0013"),
    Tagged("endangered", "tent-1", "04a1b2c3d4e580"),
    Tagged("endangered", "tent-2", "04112233445566700000"),
    Tagged("rare-species.own-1", "male-1", "04000001"),
    Tagged("rare-species.own-1", "male-2", "04000002"),
    Tagged("endangered.own-1", "pile-1-1", "04000003"),
    Tagged("endangered.copy-2", "tent-1", "04000004"),
}


class TwoStores:
    def __init__(self, folder, capsys):
        self.file, self.old, self.new, self._capsys = folder / "tags.csv", folder / "old.db", folder / "new.db", capsys

    def enrol(self, store, *options):
        status = main(["enrol", "--store", str(store), *map(str, options)])
        self.out, self.err = self._capsys.readouterr()
        return status

    def keep(self, store, *writes):
        with open_store(store) as opened:
            opened.commit(writes)

    def import_list(self, text, *options, encoding="utf-8"):
        self.file.write_bytes(text.encode(encoding))
        return self.enrol(self.new, "--import", self.file, *options)

    def exported(self):
        self.keep(self.old, *BOXES, *TAGS)
        assert (self.enrol(self.old, "--export", self.file), self.err) == (0, "")
        return list(csv.reader(io.StringIO(self.file.read_text(encoding="utf-8-sig"))))

    @property
    def tags(self):
        return {(tag.card, tag.uid) for tag in Archive(self.new).shelf().tags}


@pytest.fixture
def stores(tmp_path, capsys):
    return TwoStores(tmp_path, capsys)


def csv_text(rows, **how):
    text = io.StringIO()
    csv.writer(text, **how).writerows(rows)
    return text.getvalue()


def listing(*rows):
    return "\n".join(["box,card,uid", *rows])


SAVED = {
    "as written": csv_text,
    "semicolons": lambda rows: csv_text(rows, delimiter=";"),
    "tabs": lambda rows: csv_text(rows, delimiter="\t"),
    "a sep line": lambda rows: "sep=;\n" + csv_text(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "a title and empty rows": lambda rows: csv_text([["Our tags"], [], rows[0], [""] * 5, *rows[1:], []]),
    "columns reversed": lambda rows: csv_text(row[::-1] for row in rows),
    "rows shuffled": lambda rows: csv_text([rows[0], *Random(1).sample(rows[1:], len(rows) - 1)]),
    "capitals and spaces": lambda rows: csv_text(
        [*(f" {cell.upper()} " for cell in row[:3]), *row[3:]] for row in rows
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("way", "encoding"), [*((way, "utf-8") for way in SAVED), ("tabs", "utf-16")])
def test_a_list_brings_back_every_box_and_tag(stores, way, encoding):
    assert stores.import_list(SAVED[way](stores.exported()), encoding=encoding) == 0
    saved = Archive(stores.new).shelf()
    assert set(saved.tags) == TAGS
    back = {box.id: box for box in saved.boxes}
    assert len(back) == len(BOXES)
    assert all(is_same_box(box, back[box.id]) for box in BOXES)


def test_a_spreadsheet_finds_no_formula_number_or_overlong_cell(stores):
    rows = stores.exported()
    assert ["rare-species", "male-1", "0x04123456789012"] in [row[:3] for row in rows]
    assert any("Żubr" in row[3] for row in rows)
    assert not [cell for row in rows for cell in row if re.fullmatch(r"(?s)[=+\-@\t\r].*|[\d.e]+|.{32768,}", cell)]


def test_a_list_in_windows_1252_is_read(stores):
    assert (
        stores.import_list("box;card;uid;note\r\nRare Species;Male 1;04 A1 B2 C3;Zoë\u2019s\r\n", encoding="cp1252")
        == 0
    )
    assert stores.tags == {("male-1", "04a1b2c3")}


@pytest.mark.parametrize(
    "cell",
    ["04a1b20c", "04:A1:B2:0C", "04-a1-b2-0c", "04 A1 B2 0C", "0X04A1B20C", "0x04, 0xA1, 0xB2, 0x0C", "4:a1:b2:c"],
)
def test_a_uid_is_the_same_however_it_is_written(cell):
    assert read_uid(cell) == read_uid(f"'{cell}") == "04a1b20c"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *((cell, "into the number") for cell in ("4.12E+13", "4,12E+13", "4E+13", "41234567.0", "41,234,567")),
        ("14112233445566700000", "into the number"),
        ("4123456789012", "leading zero"),
        ("04a1b2c3d4", "4, 7 or 10 bytes"),
        ("04a:1b2:c3", "4, 7 or 10 bytes"),
        ("O4a1b2c3", "not a UID"),
        ("", "no UID"),
    ],
)
def test_a_spoilt_uid_is_refused_with_its_cause(cell, cause):
    with pytest.raises(BadUidError, match=cause):
        read_uid(cell)


DOUBTFUL = {
    "80:E5:D4:C3:B2:A1:04": "bytes reversed, as some apps show them. Write 0x04a1b2c3d4e580",
    "12300000000000": "a spreadsheet has rounded",
    "12340000": "a spreadsheet has rounded",
    "8804A1B2": "cascade byte",
    "88 04 A1 B2 C3 D4 E5": "cascade byte",
    "4, 61, 78, 95": "in decimal. If so, write 0x043d4e5f",
    "4 61 78 95": "in decimal",
    "4:61:78:95": "in decimal",
}


@pytest.mark.parametrize("cell", DOUBTFUL)
def test_a_uid_that_no_reader_is_likely_to_report_is_refused_with_its_cause(stores, cell):
    assert stores.import_list(listing(f'rare-species,male-1,"{cell}"')) == 2
    assert DOUBTFUL[cell] in stores.err


@pytest.mark.parametrize("cell", ["04 61 78 95", "14 61 78 95", "1d:e5:d4:c3:b2:a1:04", "04a1b2c3d4e504", "0x12340000"])
def test_a_uid_that_only_resembles_a_doubtful_one_is_taken(stores, cell):
    assert (stores.import_list(listing(f"rare-species,male-1,{cell}")), stores.err) == (0, "")


def test_a_doubtful_uid_as_an_export_writes_it_is_taken_with_a_warning(stores):
    assert stores.import_list(listing("rare-species,male-1,0x8804a1b2")) == 0
    assert "warning: the UID '0x8804a1b2' begins with the cascade byte" in stores.err
    assert stores.tags == {("male-1", "8804a1b2")}


def test_bytes_that_can_only_be_decimal_are_put_right():
    assert read_uid("4, 161, 178, 12") == "04a1b20c"


def test_a_list_in_a_workbook_brings_back_every_tag_and_names_the_sheet_that_is_not_read(stores):
    book = workbook(stores.file.with_suffix(".xlsx"), Notes=[["Bought in May"]], Sheet1=stores.exported())
    assert stores.enrol(stores.new, "--import", book) == 0
    assert set(Archive(stores.new).shelf().tags) == TAGS
    assert "tags.xlsx, sheet Notes: warning: it is not read" in stores.err


@pytest.mark.parametrize(
    ("number", "cause"), [(412e13, "into the number"), (1234e4, "rounded"), (4123456, "leading zero"), (41234567, "")]
)
def test_a_uid_that_a_workbook_holds_as_a_number_is_taken_only_if_whole(stores, number, cause):
    book = workbook(stores.file.with_suffix(".xlsx"), tags=[["box", "card", "uid"], ["rare-species", "male-1", number]])
    assert stores.enrol(stores.new, "--import", book) == (2 if cause else 0)
    assert cause in stores.err if cause else stores.tags == {("male-1", "41234567")}


def test_every_bad_row_is_reported_at_once_and_nothing_is_changed(stores):
    rows = {
        "rare-species,male-1,04a1b2c3": None,
        "rare-species,male-2,04:A1:B2:C3": "also in row 2",
        "rare-species,male-1,04a1b2c4": "also in row 2",
        "rare-species,femail-3,04a1b2c5": "Did you mean female-3?",
        "endangered,tent-1,4.12E+13": "into the number",
        "endangered,tent-2,04a1b2c6": None,
        "endangered,tent-4,04a1b2c7": "no tent-3",
        "endangered,camera-1,08a1b2c8": "changes at each read",
        "endangerd,tent-1,04a1b2c9": "Did you mean endangered?",
        "pack-farm,male-1,04a1b2ca": "--pack",
    }
    assert stores.import_list(listing(*rows)) == 2
    *lines, last = stores.err.splitlines()
    due = [(number, cause) for number, cause in enumerate(rows.values(), 2) if cause]
    for line, (number, cause) in zip(lines, due, strict=True):
        assert line.startswith(f"tags.csv, row {number}: ")
        assert cause in line
    assert last == "Nothing was imported."
    assert not stores.new.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"row": 3,', '"row": 33,', "missing or changed"),
        ("AAAAAAAA", "AAAAAAAB", "pictures of rare-species.copy-2"),
        ('"own": true', '"own": tr', "cannot be read"),
        ('"game": "endangered"', '"game": "chess"', "no game called"),
        ('"copies"', '"kopies"', "has a mistake"),
        ('"deck": "equipment"', '"deck": "other"', "in no deck"),
        ('"number": "3"', '"number": "x"', "has a mistake"),
        ("endangered.copy-2", "endangered", "only an own box or a second copy"),
    ],
)
def test_spoilt_details_are_refused(stores, old, new, cause):
    assert stores.import_list(csv_text([cell.replace(old, new) for cell in row] for row in stores.exported())) == 2
    assert cause in stores.err


@pytest.mark.parametrize(("text", "cause"), [("", "no row of headings"), (listing(), "lists no tags")])
def test_a_list_that_was_cut_short_is_no_success(stores, text, cause):
    assert stores.import_list(text) == 2
    assert cause in stores.err


def test_a_list_adds_to_a_store_and_may_be_taken_twice(stores):
    stores.keep(stores.new, Tagged("endangered", "tent-1", "04000001"))
    for _ in range(2):
        assert stores.import_list(listing("endangered,tent-2,0x04000002")) == 0
    assert stores.tags == {("tent-1", "04000001"), ("tent-2", "04000002")}
    assert "already" in stores.out


def test_different_tags_are_overwritten_only_with_the_flag_and_leave_no_gap(stores):
    stores.keep(stores.new, *(Tagged("endangered", f"tent-{n}", f"0400000{n}") for n in (1, 2, 3)))
    stores.keep(stores.new, Tagged("rare-species", "male-1", "0400000a"), Tagged("rare-species", "male-2", "0400000b"))
    before, text = stores.tags, listing("rare-species,male-1,0400000b", "rare-species,male-3,04000001")
    assert stores.import_list(text) == 2
    assert re.search("(?s)row 2: .*0400000a.*row 3: .*tent-1.*--overwrite", stores.err)
    assert stores.tags == before
    assert stores.import_list(text, "--overwrite") == 0
    assert stores.tags == {
        ("male-1", "0400000b"),
        ("male-3", "04000001"),
        ("tent-1", "04000003"),
        ("tent-2", "04000002"),
    }


@pytest.mark.slow
def test_another_own_box_of_the_same_id_is_replaced_whole_and_only_with_the_flag(stores):
    stores.keep(stores.new, replace(BOXES[0], label="Another"), Tagged(BOXES[0].id, "male-9", "04999999"))
    text = csv_text(stores.exported())
    assert stores.import_list(text) == 2
    assert "a different box" in stores.err
    assert stores.import_list(text, "--overwrite") == stores.import_list(text) == 0
    assert set(Archive(stores.new).shelf().tags) == TAGS


def test_a_copy_made_when_our_pack_had_other_pictures_is_still_the_same_box(stores):
    rows = tuple(replace(row, cells={**row.cells, "picture": "1F699"}) for row in ENDANGERED.pack.tables["cards"])
    earlier = replace(BOXES[2], pack=replace(ENDANGERED.pack, tables={**ENDANGERED.pack.tables, "cards": rows}))
    stores.keep(stores.new, earlier, unlisted := Tagged(earlier.id, "rope-1", "04999999"))
    assert stores.import_list(csv_text(stores.exported())) == 0
    assert set(Archive(stores.new).shelf().tags) == TAGS | {unlisted}


def test_a_list_mends_a_store_that_is_damaged(stores):
    stores.new.write_bytes(b"\xff" * 5000)
    assert stores.import_list(listing("rare-species,male-1,04a1b2c3")) == 0
    assert stores.tags == {("male-1", "04a1b2c3")}


def test_export_works_beside_a_daemon_and_overwrites_only_when_told(stores):
    stores.keep(stores.old, Tagged("rare-species", "male-1", "04a1b2c3"))
    stores.file.write_text("mine")
    with open_store(stores.old):
        assert stores.enrol(stores.old, "--export", stores.file) == 2
        assert stores.file.read_text() == "mine"
        assert stores.enrol(stores.old, "--export", stores.old, "--overwrite") == 2
        assert stores.enrol(stores.old, "--export", stores.file, "--overwrite") == 0
        assert stores.enrol(stores.old, "--import", stores.file) == 2
    assert "0x04a1b2c3" in stores.file.read_text(encoding="utf-8")


def test_tags_whose_pack_has_gone_are_exported_with_a_warning(stores):
    stores.keep(stores.old, Tagged("pack-farm", "male-1", "04a1b2c3"))
    assert stores.enrol(stores.old, "--export", stores.file) == 0
    assert "pack-farm,male-1,0x04a1b2c3" in stores.file.read_text(encoding="utf-8")
    assert "--pack" in stores.err
