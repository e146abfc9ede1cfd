"""Converts an owner's drawing or photograph for a panel whose pixels are on or off."""

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

from companion.screens.bitmaps import Bitmap

OVERSAMPLE = 4
SAME_WITHIN = 28  # of 255: paper, and the speckle of a JPEG
FLAT_WITHIN = 8  # of 255
GAMMA = 1.4  # a lit pixel glares, so middle greys need fewer than half
PLAIN_BORDER = 0.85  # of the pixels round the edge; with fewer alike, it is a photograph
INK_BELOW = 70  # of 255
EDGE_ABOVE = 70  # of 255: the step in colour at which a line is drawn
LIT_ABOVE = 100  # of 255: under a half, so that a line which straddles two pixels is not lost
SPREAD = ((1, 0), (2, 0), (-1, 1), (0, 1), (1, 1), (0, 2))  # Atkinson's: an eighth of the error to each


def one_bit(image: Image.Image, size_px: int) -> Bitmap:
    """Return a picture in one bit. A drawing on a plain ground is shown in lines, and a photograph is dithered."""
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    figure = _figure(on_white, image.getchannel("A"))
    if figure is None or not (bounds := figure.getbbox()):
        side = min(on_white.size)  # the middle of a photograph is worth more pixels than its sides
        middle = ImageOps.fit(on_white, (side, side)) if max(on_white.size) < 2 * side else on_white
        return _dithered(middle, Image.new("L", middle.size, 255), size_px)
    on_white, figure = on_white.crop(bounds), figure.crop(bounds)
    return (_dithered if _is_shaded(on_white, figure) else _in_lines)(on_white, figure, size_px)


def _is_shaded(image: Image.Image, figure: Image.Image) -> bool:
    """Return whether a figure's tones slide into each other, as in a cut-out photograph but not in a drawing."""
    grey, inside = image.convert("L"), _shrunk(figure)
    if ImageStat.Stat(inside).mean[0] < 255 / 4:
        return False
    steps = ImageChops.difference(grey.filter(ImageFilter.MaxFilter(3)), grey.filter(ImageFilter.MinFilter(3)))
    gentle = steps.point(lambda step: 255 * (FLAT_WITHIN < step < EDGE_ABOVE))
    return ImageStat.Stat(gentle, inside).mean[0] > 255 / 2


def _figure(image: Image.Image, alpha: Image.Image) -> Image.Image | None:
    """Return a mask of where the picture differs from its ground, or None if it has no plain ground."""
    border = ImageOps.expand(Image.new("L", (max(0, image.width - 4), max(0, image.height - 4))), 2, 255)
    border = border.resize(image.size)
    if ImageStat.Stat(alpha, border).mean[0] < 255 / 2:
        return above(alpha, 127)
    ground = Image.new("RGB", image.size, tuple(ImageStat.Stat(image, border).median))
    figure = above(brightest(ImageChops.difference(image, ground)), SAME_WITHIN)
    return figure if ImageStat.Stat(figure, border).mean[0] < 255 * (1 - PLAIN_BORDER) else None


def _in_lines(image: Image.Image, figure: Image.Image, size_px: int) -> Bitmap:
    size = _fitted(image, size_px)
    large = (size[0] * OVERSAMPLE, size[1] * OVERSAMPLE)
    image, figure = image.resize(large, Image.Resampling.BICUBIC), figure.resize(large)
    dark = ImageChops.darker(ImageOps.invert(above(brightest(image), INK_BELOW)), above(figure, 127))
    lines = ImageChops.subtract(above(figure, 127), above(_shrunk(figure), 127))
    steps = ImageChops.difference(image.filter(ImageFilter.MaxFilter(3)), image.filter(ImageFilter.MinFilter(3)))
    # A dark line has a step on either side, and is lit once instead of twice.
    near_dark = dark.filter(ImageFilter.MaxFilter(5))
    lines = ImageChops.lighter(lines, ImageChops.subtract(above(brightest(steps), EDGE_ABOVE), near_dark))
    return above(ImageChops.lighter(lines, dark).resize(size, Image.Resampling.BOX), LIT_ABOVE).convert("1")


def _dithered(image: Image.Image, figure: Image.Image, size_px: int) -> Bitmap:
    """Dither a picture so that it keeps its shapes. Pillow's dither keeps every grey, which at this size is noise."""
    width, height = _fitted(image, size_px)
    grey, shape = image.convert("L").resize((width, height), Image.Resampling.LANCZOS), figure.resize((width, height))
    inside = above(shape.filter(ImageFilter.MinFilter(3)), 250)  # or the ground would count as the figure's lightest
    grey = ImageOps.autocontrast(grey, cutoff=2, mask=inside).filter(ImageFilter.UnsharpMask(4, 60, 0))
    levels = [255 * (level / 255) ** GAMMA for level in ImageChops.darker(grey, shape).tobytes()]
    for at, level in enumerate(levels):
        levels[at] = 255 * (level > 127)
        y, x = divmod(at, width)
        for right, down in SPREAD:
            if 0 <= x + right < width and y + down < height:
                levels[at + down * width + right] += (level - levels[at]) / 8
    return Image.frombytes("L", (width, height), bytes(map(int, levels))).convert("1")


def _shrunk(figure: Image.Image) -> Image.Image:
    return ImageOps.crop(ImageOps.expand(figure, 3).filter(ImageFilter.MinFilter(7)), 3)


def _fitted(image: Image.Image, size_px: int) -> tuple[int, int]:
    scale = size_px / max(image.size)
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def brightest(image: Image.Image) -> Image.Image:
    """Return each pixel's brightest channel."""
    red, green, blue = image.split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue)


def above(image: Image.Image, threshold: float) -> Image.Image:
    """Return a mask of the pixels that are brighter than the threshold."""
    return image.point(lambda level: 255 * (level > threshold))
