"""Turns pictures into pixels, fine enough for the size at which they are printed."""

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
    """Return a picture, or None if there is none. A pack's own comes from its file, since its copy is small."""
    if not code.startswith(OWN):
        return in_colour(code, size)
    if code in originals:
        with suppress(NotUsableError):  # a Pi may have memory for a photo's preview, but not for all of it
            return _own_picture(originals[code], size)
    return _own_picture(BytesIO(copy), size) if (copy := own_picture(code)) else None


def _own_picture(source: Path | BytesIO, size: int) -> Image.Image:
    """Return an owner's picture with a clear border. OpenMoji's have one, and the drawings count on it."""
    image = read_picture(source, ceil(0.8 * size))
    scale = 0.8 * size / max(image.size)
    image = image.convert("RGBA").resize((ceil(image.width * scale), ceil(image.height * scale)))
    page = Image.new("RGBA", (size, size))
    page.paste(image, ((size - image.width) // 2, (size - image.height) // 2))
    return page
