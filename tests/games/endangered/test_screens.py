"""Screens that are put together from parts fit, whichever parts meet."""

import pytest

from companion.catalog import shipped_boxes
from companion.packs.languages import languages
from companion.screens.art import outline
from tools import fitting

BOX = shipped_boxes()[1]


@pytest.mark.slow
@pytest.mark.parametrize("language", languages())
def test_any_news_or_reason_fits_with_whatever_follows_it(language):
    assert fitting.misfits(fitting.put_together(language), language) == []


@pytest.mark.parametrize(("table", "count"), [("pamphlets", 24), ("cards", 21)])
def test_every_animal_and_kind_has_a_picture_of_its_own(table, count):
    pictures = {row.cells["picture"]: outline(row.cells["picture"]) for row in BOX.pack.tables[table]}
    assert len({picture.tobytes() for picture in pictures.values()}) == count
    assert all(picture.histogram()[255] > 60 for picture in pictures.values())
