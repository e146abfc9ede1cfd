"""An owner's folder, begun from one of our packs."""

import csv
from dataclasses import replace
from io import StringIO

from openpyxl import Workbook
from PIL import Image, ImageDraw

from companion.catalog import box_from, check_pack, shipped_boxes
from companion.packs.new_pack import start_pack

OURS = {box.kind.id: box for box in shipped_boxes()}


def begun(folder, game="endangered"):
    start_pack(folder, game, OURS[game].kind.pack_form, OURS[game].pack)
    about = folder / "pack.toml"
    about.write_text(about.read_text().replace(f'name = "{folder.name}"', 'name = "zoo"'))  # short enough for the OLED
    return folder


def in_place_of_ours(folder):
    box = box_from(folder)
    return replace(box, id=box.kind.id)


def grid(file):
    return list(csv.reader(StringIO(file.read_text("utf-8-sig"))))


def written(rows, **dialect):
    text = StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(file, merged=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file)
    return file


def edit(file, row, **cells):
    """Change some cells of a CSV file. Rows are numbered as in a spreadsheet."""
    rows = grid(file)
    for column, cell in cells.items():
        rows[row - 1][rows[0].index(column)] = cell
    file.write_text(written(rows), "utf-8")


def said(folder):
    return [str(problem) for problem in check_pack(folder).problems]


def cells_of(pack):
    return {name: [row.cells for row in rows] for name, rows in pack.tables.items()}


def ring(size=(300, 300), ground="white"):
    image = Image.new("RGBA" if ground is None else "RGB", size, ground)
    ImageDraw.Draw(image).ellipse((40, 40, size[0] - 40, size[1] - 40), outline="black", width=4)
    return image
