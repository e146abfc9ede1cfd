"""Pictures as pixels, fine enough for the size at which they are printed."""

from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from math import ceil
from pathlib import Path

from PIL import Image

from companion.contract.pictures import OWN, own_picture
from companion.packs.folder import NotUsableError
from companion.packs.pictures import read_picture
from companion.screens.art import in_colour

DOTS_A_MM = 12  # about 300 to the inch
SIZES_PX = (192, 384, 576)  # few, so that a picture which is used at several sizes is seldom stored twice


def size_px(size_mm: float) -> int:
    return next((size for size in SIZES_PX if size >= size_mm * DOTS_A_MM), SIZES_PX[-1])


def pixels(code: str, size: int, originals: Mapping[str, Path]) -> Image.Image | None:
    """None if there is no such picture. A pack keeps only small copies of its own, so its files are better."""
    if not code.startswith(OWN):
        return in_colour(code, size)
    if code in originals:
        with suppress(NotUsableError):  # a Pi may have memory for a photo's preview, but not for all of it
            return _owners(originals[code], size)
    return _owners(BytesIO(copy), size) if (copy := own_picture(code)) else None


def _owners(source: Path | BytesIO, size: int) -> Image.Image:
    """With a clear border, as OpenMoji's have, which the drawings count on."""
    image = read_picture(source, ceil(0.8 * size))
    scale = 0.8 * size / max(image.size)
    image = image.convert("RGBA").resize((ceil(image.width * scale), ceil(image.height * scale)))
    page = Image.new("RGBA", (size, size))
    page.paste(image, ((size - image.width) // 2, (size - image.height) // 2))
    return page
