from functools import lru_cache

import pytest

from companion.printing import pictures

in_colour = lru_cache(128)(pictures.in_colour)


@pytest.fixture(autouse=True)
def _pictures_drawn_once(monkeypatch):
    """Cache the pictures, since these tests print the same few pictures over and over."""
    monkeypatch.setattr(pictures, "in_colour", in_colour)
