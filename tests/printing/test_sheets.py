"""What every sheet owes a printer, and what cards owe a secret."""

from collections import Counter
from itertools import pairwise

import pytest
from PIL import ImageOps
from pypdfium2.raw import FPDF_PAGEOBJ_TEXT

from companion.packs.languages import languages
from tests.printing.measuring import BOXES, FOOT_MM, pages_of, print_one, shipped

GAMES = pytest.mark.parametrize("game", BOXES)
PAPERS = pytest.mark.parametrize("paper", ["a4", "letter"])
SHEETS = {
    "rare-species": {"guide": 1, "board": 8, "cards": 2, "parks": 2, "pawns": 1},
    "endangered": {"guide": 1, "board": 8, "cards": 12, "pamphlets": 6, "checklists": 2, "pawns": 1},
}


def leaves(game, paper, part):
    pages = pages_of(shipped(game, paper)[part].pdf)
    return list(zip(pages[::2], pages[1::2], strict=True))


@GAMES
@PAPERS
def test_our_packs_print_in_full_on_the_sheets_that_the_manual_gives(game, paper):
    assert {part: one.sheets for part, one in shipped(game, paper).items()} == SHEETS[game]
    assert [warning for one in shipped(game, paper).values() for warning in one.warnings] == []


@pytest.mark.slow
@GAMES
@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_nothing_is_in_a_printers_margins(game, paper, size):
    for one in shipped(game, paper).values():
        for page in pages_of(one.pdf):
            assert (page.width, page.height) == pytest.approx(size, abs=0.01)
            left, top, right, bottom = ImageOps.invert(page.picture(1)).getbbox()
            assert min(left, top, page.width - right, page.height - bottom) > 6.9, one.file


@GAMES
@PAPERS
def test_every_file_has_a_true_ruler_and_credits_the_art(game, paper):
    for one in shipped(game, paper).values():
        page = pages_of(one.pdf)[0]
        ticks = sorted(tick.x for tick in page.outlines if tick.y > page.height - FOOT_MM + 10 and tick.width < 0.5)
        assert [after - before for before, after in pairwise(ticks)] == pytest.approx([1] * 100, abs=0.001)
        assert "ruler is 100 mm" in page.text
        assert "OpenMoji (openmoji.org), CC BY-SA 4.0" in page.text


def test_each_pamphlet_has_its_own_back():
    animals = []
    for front, back in leaves("endangered", "a4", "pamphlets"):
        for left, top, right, _ in front.cards():
            animals.append(front.text_in(left, top, right, top + 30))
            assert back.text_in(back.width - right, top, back.width - left, top + 20) == animals[-1]
    assert len(set(animals)) == 24


def test_every_card_is_printed_and_no_sheet_is_of_one_kind():
    sheets = [[front.text_in(*card) for card in front.cards()] for front, _ in leaves("endangered", "a4", "cards")]
    decks = {"equipment": "Equipment", "remedy": "Reasons and remedies"}
    wanted = {
        f"{decks[row.cells['deck']]} {row.cells['name']}": int(row.cells["copies"])
        for row in BOXES["endangered"].pack.tables["cards"]
    }
    assert Counter(card for sheet in sheets for card in sheet) == wanted | dict.fromkeys(decks.values(), 6)
    assert max(count for sheet in sheets for card, count in Counter(sheet).items() if card in wanted) <= 3


@pytest.mark.parametrize(("game", "part"), [("rare-species", "cards"), ("endangered", "pamphlets")])
def test_our_packs_texts_are_credited_to_a_model_there_and_on_the_guide(game, part):
    for name in (part, "guide"):
        text = pages_of(shipped(game, "a4")[name].pdf)[0].text
        assert "the companion's own, not the boxed game's. A language model wrote the pack's texts" in text


@pytest.mark.parametrize("language", languages())
def test_a_parks_name_stands_clear_of_the_words_beside_it(language):
    for page in pages_of(print_one(BOXES["rare-species"], "parks", language=language).pdf):
        texts = [page.outline(text) for text in page.page.get_objects([FPDF_PAGEOBJ_TEXT])]
        names = [text for text in texts if text.height > 6]
        beside = [(name, text) for name in names for text in texts if text is not name and abs(text.y - name.y) < 6]
        gaps_mm = [text.x - name.x - (text.width + name.width) / 2 for name, text in beside]
        assert (len(names), min(gaps_mm) > 3) == (2, True)


@pytest.mark.parametrize(("game", "rule"), [("rare-species", "six-species"), ("endangered", "pass-enter")])
def test_the_guide_has_the_short_game_by_the_name_that_the_screen_gives_it(game, rule):
    text = pages_of(shipped(game, "letter")["guide"].pdf)[0].text
    assert "The short game" in text
    assert f"“{BOXES[game].words[f'{game}.house.{rule}']}”" in text
