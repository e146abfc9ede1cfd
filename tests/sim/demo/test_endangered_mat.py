from dataclasses import replace
from itertools import combinations

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.games.endangered.art import artwork
from companion.games.endangered.art.rings import square_middles, square_size
from companion.games.endangered.pack import Deck, read_pack
from companion.station import words_for
from companion.web.svg import to_svg

(BOX,) = (box for box in shipped_boxes() if box.game.info.id == "endangered")
CONTENTS, LAYOUT = read_pack(BOX.pack), load_layout("tray+track")


def test_squares_lie_over_their_readers():
    outer = zip(CONTENTS.tracks[Deck.EQUIPMENT], square_middles(CONTENTS, LAYOUT)[Deck.EQUIPMENT], strict=True)
    sensed = {square.reader: middle for square, middle in outer if square.reader}
    assert len(sensed) == 5
    assert sensed == {reader: artwork.middle_of(LAYOUT, reader) for reader in sensed}


@pytest.mark.parametrize("lengths", [(0, 0), (8, 5), (21, 24), (36, 24), (60, 41)])
def test_tracks_of_any_length_are_drawn_with_no_square_over_another(lengths):
    tracks = {deck: (list(CONTENTS.tracks[deck]) * 2)[:length] for deck, length in zip(Deck, lengths, strict=True)}
    contents = replace(CONTENTS, tracks=tracks)
    for deck, middles in square_middles(contents, LAYOUT).items():
        width, height = square_size(middles)
        assert (len(middles), min(width, height) > 15) == (len(tracks[deck]), True)
        assert all(abs(x - a) >= width or abs(y - b) >= height for (x, y), (a, b) in combinations(middles, 2))
    assert ("START" in to_svg(artwork.mat(contents, LAYOUT), words_for([BOX]))) == any(lengths)
