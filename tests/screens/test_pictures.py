"""The shipped pictures are true to their names, on paper, on pages and on the OLED."""

from colorsys import rgb_to_hsv
from dataclasses import replace
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from PIL import Image, ImageChops, ImageStat

from companion.catalog import shipped_boxes
from companion.contract.drawing import Label
from companion.games.endangered.art import artwork
from companion.games.endangered.pack import read_pack
from companion.printing.pictures import pixels
from companion.screens.art import outline
from companion.station import words_for
from tests.sim.demo.serving import serving
from tools import fitting, variant_pictures

BOXES = shipped_boxes()
PICTURES = {
    row.cells.get("name") or row.cells["animal"]: row.cells["picture"]
    for box in BOXES
    for rows in box.pack.tables.values()
    for row in rows
    if "picture" in row.cells
} | {
    suggestion.name: suggestion.picture
    for box in BOXES
    for deck in fitting.decks(box.kind.editor)
    for suggestion in box.kind.editor.suggestions(box.pack, deck)
}


def main_colour(code):
    """Return the hue in degrees, saturation and brightness of the commonest colour but the lines' black."""
    counted = pixels(code, 192, {}).getcolors(192 * 192)
    _, colour = max((count, colour) for count, colour in counted if colour[3] == 255 and any(colour[:3]))
    hue, saturation, value = rgb_to_hsv(*(level / 255 for level in colour[:3]))
    return hue * 360, saturation, value


COLOURS = {
    "blue": lambda hue, saturation, value: 200 < hue < 250 and saturation > 0.5,
    "blue-green": lambda hue, saturation, value: 150 < hue < 190,
    "green": lambda hue, saturation, value: 80 < hue < 150,
    "brown or olive": lambda hue, saturation, value: 15 < hue < 70 and value < 0.8,
    "golden": lambda hue, saturation, value: 25 < hue < 50 and value > 0.85,
    "pale grey": lambda hue, saturation, value: saturation < 0.1 and value > 0.7,
    "dark": lambda hue, saturation, value: value < 0.35,
}


@pytest.mark.parametrize(
    ("name", "colour"),
    [
        ("Hyacinth macaw", "blue"),
        ("Great green macaw", "green"),
        ("White-claw crayfish", "brown or olive"),
        ("Giant tortoise", "brown or olive"),
        ("Titicaca water frog", "brown or olive"),
        ("Orinoco crocodile", "brown or olive"),
        ("Dodo", "brown or olive"),
        ("Snow leopard", "pale grey"),
        ("Hector's dolphin", "pale grey"),
        ("Fire salamander", "dark"),
        ("Blanding's turtle", "dark"),
        ("Humphead wrasse", "blue-green"),
        ("Golden lion tamarin", "golden"),
        ("Staghorn coral", "golden"),
    ],
)
def test_an_animal_has_its_true_colour(name, colour):
    assert COLOURS[colour](*main_colour(PICTURES[name]))


@pytest.mark.parametrize(
    ("name", "look_alike"),
    [
        ("White-claw crayfish", "1F99E"),  # a lobster
        ("Fire salamander", "1F98E"),  # a lizard
        ("White-headed duck", "1F986"),  # a mallard
        ("Philippine eagle", "1F985"),  # a bald eagle
        ("Rangers", "1F699"),  # a car
        ("Nets and traps", "1FAA4"),  # a mousetrap
        ("Pet trade", "1F4E6"),  # a parcel
    ],
)
def test_the_oled_does_not_show_something_else_in_its_place(name, look_alike):
    assert outline(PICTURES[name]).tobytes() != outline(look_alike).tobytes()


@pytest.mark.slow
def test_every_picture_can_be_printed_served_and_drawn(tmp_path):
    with serving(tmp_path) as url:
        for name, code in PICTURES.items():
            assert pixels(code, 192, {}).getbbox(), name
            assert outline(code).tobytes() != outline("").tobytes(), name
            with urlopen(urljoin(url, f"/art/{code}.svg")) as page:
                assert page.read().startswith(b"<svg"), name


@pytest.mark.slow
def test_each_variant_is_used_is_credited_and_is_the_same_on_pages_as_on_paper():
    codes = set()
    for svg, image in variant_pictures.rendered():
        codes.add(svg.stem)
        assert f"OpenMoji {svg.stem.partition('-')[0]} (openmoji.org). CC BY-SA 4.0" in svg.read_text()
        difference = ImageChops.difference(image, Image.open(svg.with_suffix(".png")))
        assert max(ImageStat.Stat(difference).mean) < 0.5, f"{svg.name} changed: run python -m tools.variant_pictures"
    assert codes == {code for code in PICTURES.values() if "-" in code}


def test_a_card_on_a_page_has_its_whole_name():
    name, say = "Inflatable river rescue boat", words_for(BOXES, "en").say
    kind = replace(read_pack(BOXES[1].pack).kinds["boat"], name=name)
    assert " ".join(say(shape.text) for shape in artwork.card_front(kind) if isinstance(shape, Label)) == name
