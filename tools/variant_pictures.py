"""`python -m tools.variant_pictures` makes the PNG beside each SVG in `companion/screens/pictures`, with Chromium."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from companion.screens.art import VARIANTS
from tests.sim.demo.serving import chromium

SIZE_PX = 576  # the largest at which a picture is printed


def rendered():
    """Each SVG's path, and its pixels."""
    files = sorted(Path(str(VARIANTS)).glob("*.svg"))
    with chromium() as browser:
        page = browser.new_page(viewport={"width": SIZE_PX, "height": SIZE_PX * len(files)})
        page.set_content("<style>* { margin: 0 } svg { display: block }</style>" + "".join(map(Path.read_text, files)))
        column = Image.open(BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
    return [(file, column.crop((0, SIZE_PX * at, SIZE_PX, SIZE_PX * (at + 1)))) for at, file in enumerate(files)]


if __name__ == "__main__":
    for svg, image in rendered():
        image.save(svg.with_suffix(".png"), optimize=True)
