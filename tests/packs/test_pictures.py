import json
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from random import Random

import pytest
from PIL import Image, ImageOps, ImageStat
from pillow_heif import register_heif_opener

from companion.catalog import box_from
from companion.contract.errors import CompanionError
from companion.contract.pictures import own_picture
from companion.packs.pictures import MOST_BYTES
from companion.screens.art import outline
from companion.store import codec
from tests.harness import rig_in
from tests.packs.folders import OURS, begun, edit, in_place_of_ours, ring
from tests.web.seats import room_in

register_heif_opener()


def saved(image, kind="PNG", **options):
    image.save(data := BytesIO(), kind, **options)
    return data.getvalue()


def box_with(folder, data, name="own.png", typed=None):
    """Return a box whose first animal has this picture."""
    begun(folder, "rare-species")
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(data)
    edit(folder / "species.csv", 2, picture=typed or name)
    return box_from(folder)


def on_the_oled(folder, data):
    (code,) = box_with(folder, data).pack.pictures
    return outline(code)


def small_copy(folder, data):
    (copy,) = box_with(folder, data).pack.pictures.values()
    return b64decode(copy)


def lit(bitmap, box=None):
    return ImageStat.Stat(bitmap.crop(box).convert("L")).mean[0] / 255


@pytest.mark.parametrize(
    ("name", "typed"), [("Art/Big Cat.JPG", "art\\big cat.jpg"), ("7.png", "7"), ("e\u0301.png", "É.png")]
)
def test_a_picture_is_found_however_its_name_is_typed(tmp_path, name, typed):
    pack = box_with(tmp_path, saved(ring(), "JPEG"), name, typed).pack
    assert [pack.tables["species"][0].cells["picture"]] == list(pack.pictures)


RINGS = {
    "on white": saved(ring()),
    "on colour": saved(ring(ground="skyblue"), "JPEG"),
    "on nothing": saved(ring(ground=None)),
    "with a palette": saved(ring().convert("P")),
    "in one bit": saved(ring().convert("1")),
    "in 16 bits": saved(ring().convert("L").convert("I").point(lambda level: level * 200 + 5000).convert("I;16")),
    "for print": saved(ring().convert("CMYK"), "JPEG"),
    **{f"as {kind}": saved(ring(), kind) for kind in ("HEIF", "WEBP", "AVIF", "GIF")},
    "moving": saved(ring(), "GIF", save_all=True, append_images=[Image.new("RGB", (300, 300), "red")]),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", RINGS)
def test_a_drawing_is_shown_as_its_lines(tmp_path, kind):
    bitmap = on_the_oled(tmp_path, RINGS[kind])
    assert (bitmap.mode, bitmap.size) == ("1", (38, 38))
    assert lit(bitmap, (9, 9, 29, 29)) == lit(bitmap, (0, 0, 3, 3)) == 0
    assert 0.06 < lit(bitmap) < 0.2


def test_a_photograph_keeps_its_tones_and_stands_upright_and_forgets_its_camera(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 3, "A camera"  # upside down
    photo = saved(Image.linear_gradient("L"), "JPEG", exif=exif)
    bitmap = on_the_oled(tmp_path, photo)
    top, middle, bottom = (lit(bitmap, (0, y, 38, y + 8)) for y in (0, 15, 30))
    assert top > 0.8 > middle > 0.2 > bottom
    assert b"A camera" not in small_copy(tmp_path / "again", photo)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "options"), [("JPEG", {}), ("WEBP", {}), ("AVIF", {}), ("HEIF", {}), ("HEIF", {"thumbnails": [320]})]
)
def test_a_photo_taken_with_the_phone_upright_is_turned_once(tmp_path, kind, options):
    exif = Image.Exif()
    exif[0x0112] = 6  # its left edge is the top
    photo = Image.new("RGB", (640, 480), "black")
    photo.paste("white", (0, 0, 320, 480))
    copy = Image.open(BytesIO(small_copy(tmp_path, saved(photo, kind, exif=exif.tobytes(), **options))))
    assert copy.size == (120, 160)
    assert lit(copy, (0, 0, 120, 70)) > 0.9 > 0.1 > lit(copy, (0, 90, 120, 160))


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "I;16"])
def test_a_large_heic_with_no_preview_keeps_its_shape_and_tones(tmp_path, mode):
    photo = Image.new(mode, (1001, 751), 65535 if mode == "I;16" else "white")
    photo.paste(Image.new(mode, (1001, 375), "black"))
    copy = Image.open(BytesIO(small_copy(tmp_path, saved(photo, "HEIF", enc_params={"preset": "ultrafast"}))))
    assert copy.size == (160, 120)
    assert lit(copy, (0, 70, 160, 120)) > 0.9 > 0.1 > lit(copy, (0, 0, 160, 50))


@pytest.mark.slow
def test_a_jpeg_of_two_hundred_megapixels_is_read(tmp_path):
    data = saved(Image.new("L", (16320, 12240), "white"), "JPEG")
    assert Image.open(BytesIO(small_copy(tmp_path, data))).size == (160, 120)


def test_a_picture_that_needs_more_memory_than_there_is_gets_a_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.packs.pictures.MOST_MEMORY", 50_000_000)
    with pytest.raises(CompanionError, match=r"more memory .* Save a smaller copy"):
        box_with(tmp_path, saved(Image.new("1", (8000, 8000))))


def test_a_converted_photo_wins_over_its_original_where_the_name_has_no_ending(tmp_path):
    (tmp_path / "cat.heic").write_bytes(saved(Image.new("RGB", (64, 32)), "HEIF"))
    (copy,) = box_with(tmp_path, saved(ring(), "JPEG"), "cat.jpg", "cat").pack.pictures.values()
    assert Image.open(BytesIO(b64decode(copy))).size == (160, 160)


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (2, 500)])
def test_a_picture_of_any_shape_fits_its_place(tmp_path, size):
    assert max(on_the_oled(tmp_path, saved(Image.new("RGB", size, "red"))).size) == 38


def test_an_emoji_with_no_black_line_is_still_seen():
    assert lit(outline("1F4AF")) > 0.1


def test_even_noise_makes_a_small_copy(tmp_path):
    noise = Image.frombytes("RGB", (320, 320), Random(1).randbytes(3 * 320 * 320))
    assert len(small_copy(tmp_path, saved(noise))) < 16_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: bytes(MOST_BYTES + 1), "larger than 100 MB"),
        (lambda: saved(Image.new("1", (8001, 8000)))[:100], "too many pixels"),  # refused before it is decoded
        (lambda: saved(ring())[:400], "damaged"),
        (lambda: saved(ring(), "PDF"), "no JPEG, PNG, HEIC"),
        (lambda: b"", "no JPEG, PNG, HEIC"),
        *((lambda kind=kind: saved(ring(), kind)[:-300], "damaged") for kind in ("HEIF", "WEBP", "AVIF")),
    ],
)
def test_a_picture_that_cannot_be_used_is_named_with_its_row(tmp_path, make, cause):
    with pytest.raises(CompanionError, match=f"row 2: the picture 'own.png' will not do: .*{cause}"):
        box_with(tmp_path, make())


def test_a_stored_game_keeps_its_picture_when_the_pack_is_gone(tmp_path):
    box = box_with(tmp_path / "zoo", saved(ImageOps.invert(ring((300, 200)))))
    (code,) = box.pack.pictures
    with rig_in(tmp_path, boxes=[box]) as rig:
        rig.new_game(game=box.id)
    shutil.rmtree(tmp_path / "zoo")
    afresh = (
        "import sys, pathlib; from companion.store.archive import Archive; from companion.screens.art import outline;"
        "pack = Archive(pathlib.Path(sys.argv[1])).header(1).pack;"
        "print(outline(pack.tables['species'][0].cells['picture']).tobytes().hex())"
    )
    drawn = subprocess.run([sys.executable, "-c", afresh, rig.path], capture_output=True, text=True, check=True)
    assert drawn.stdout.strip() == outline(code).tobytes().hex() != outline("own-" + "0" * 16).tobytes().hex()


def test_a_pack_stored_before_there_were_pictures_still_opens():
    stored = json.loads(codec.encode(ours := OURS["rare-species"].pack))
    del stored["pictures"]
    assert codec.decode_pack(json.dumps(stored)) == ours


@pytest.mark.slow
def test_pages_show_an_own_picture_and_take_no_name_for_markup(tmp_path):
    folder = begun(tmp_path / "zoo")
    ring().save(folder / "own.png")
    edit(folder / "pamphlets.csv", 2, picture="own.png", animal="<i>{0}</i>")
    box = in_place_of_ours(folder)
    (code,) = box.pack.pictures
    with room_in(tmp_path / "room", [box]) as room:
        phone = room.seat("tiger")
        sheet, live, art = phone.look().content, json.loads(phone.get("/live").text), phone.get(f"/art/{code}.svg")
        assert phone.get(f"/art/own-{'0' * 16}.svg").status == 404
    assert (sheet["picture"], sheet["title"][:10]) == (code, "<i>{0}</i>")
    assert f"/art/{code}.svg" in live["pieces"]
    assert "<i>" not in live["pieces"] + live["board"]
    assert b64decode(re.search('base64,([^"]+)', art.text)[1]) == own_picture(code)
