"""Backs get behind their fronts, and tell nothing about them, on a printer that drifts."""

from functools import cache

import pytest
from PIL import ImageChops

from companion.cli import main
from companion.printing.cutouts import Backs
from tests.printing.measuring import BOXES, pages_of, print_one, shipped

GAMES = pytest.mark.parametrize("game", BOXES)
PAPERS = pytest.mark.parametrize("paper", ["a4", "letter"])
DOTS_A_MM = 5  # which puts each card's corner on a whole pixel of A4


def leaves(pdf):
    pages = pages_of(pdf)
    return list(zip(pages[::2], pages[1::2], strict=True))


def middle(card):
    left, top, right, bottom = card
    return (left + right) / 2, (top + bottom) / 2


def has_sticker_circle(page, x, y):
    return any(abs(one.x - x) + abs(one.y - y) < 0.05 and 29 < one.width < 31 for one in page.outlines)


def unlike(one, other):
    return max(most for _, most in ImageChops.difference(one, other).getextrema())


@cache
def folded(game, part, paper):
    printed = print_one(BOXES[game], part, paper, backs=Backs(fold=True))
    assert (printed.two_sided, printed.warnings) == (False, ())
    return pages_of(printed.pdf)


def fold_y(page):
    (fold,) = (one.y for one in page.outlines if one.width > 190 and one.height < 1)
    return fold


@pytest.mark.slow
@GAMES
@PAPERS
def test_backs_lie_behind_fronts_when_flipped_on_the_long_edge(game, paper):
    for front, back in leaves(shipped(game, paper)["cards"].pdf):
        assert "flipped on the long edge" in front.text
        assert len(front.cards()) >= 12
        assert all(has_sticker_circle(back, back.width - x, y) for x, y in map(middle, front.cards()))


@pytest.mark.slow
@GAMES
@pytest.mark.parametrize("drift", [(0, 0), (4, 4), (-4, -4), (4, -4), (-3, 4)])
def test_with_4_mm_of_drift_a_decks_backs_are_alike_and_their_edges_plain(game, drift):
    """Each card is cut by its front's marks. Smoothing varies by 1 or 2 in 255."""
    backs = []
    for front, sheet in leaves(shipped(game, "a4")["cards"].pdf):
        picture = sheet.picture(DOTS_A_MM)
        for left, top, right, bottom in front.cards():
            edges = (sheet.width - right - drift[0], top - drift[1], sheet.width - left - drift[0], bottom - drift[1])
            backs.append(picture.crop([int(edge * DOTS_A_MM + 0.25) for edge in edges]))
    half = len(backs) // 2
    assert half == {"rare-species": 12, "endangered": 96}[game]
    assert unlike(backs[0], backs[half]) > 100
    for deck in (backs[:half], backs[half:]):
        assert max(unlike(deck[0], back) for back in deck) <= 2
        width, height = deck[0].size
        sides = ((0, 0, width, 1), (0, height - 1, width, height), (0, 0, 1, height), (width - 1, 0, width, height))
        assert len({colour for side in sides for _, colour in deck[0].crop(side).getcolors()}) == 1


@pytest.mark.slow
def test_an_offset_moves_the_backs_alone(tmp_path):
    assert main(["print", "rare-species", "--back-offset", "-3", "1,5", "--out", str(tmp_path)]) == 0
    usual = leaves(shipped("rare-species", "a4")["cards"].pdf)
    for (front, back), (usual_front, _) in zip(leaves(tmp_path / "rare-species-cards-a4.pdf"), usual, strict=True):
        assert front.outlines == usual_front.outlines
        assert all(has_sticker_circle(back, back.width - x - 3, y + 1.5) for x, y in map(middle, front.cards()))


@pytest.mark.parametrize("typed", ["9", "-8.5", "nan", "left", "", "1e3"])
def test_an_offset_that_is_no_few_millimetres_is_refused(tmp_path, capsys, typed):
    with pytest.raises(SystemExit, match="2"):
        main(["print", "rare-species", "--back-offset", "0", typed, "--out", str(tmp_path / "out")])
    assert "Give the two numbers from --test-sheet" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@PAPERS
def test_the_numbers_at_the_test_sheets_pinhole_undo_the_drift(tmp_path, paper):
    """This printer lays each back 4 mm to the left and 4 mm low."""
    drift, command = (-4, 4), ["print", "rare-species", "--paper", paper, "--out", str(tmp_path)]
    assert main([*command, "--test-sheet", "--back-offset", "1", "1"]) == 0
    (file,) = tmp_path.iterdir()
    ((front, back),) = leaves(file)
    cross = next(one for one in front.outlines if 49 < one.width < 51)
    x, y = back.width - cross.x - drift[0], cross.y - drift[1]
    right = back.text_in(x - 1.5, cross.y - 12, x + 1.5, cross.y - 9.5)
    down = back.text_in(cross.x - 13, y - 1, cross.x - 9.2, y + 1)

    assert main([*command, "--back-offset", right, down]) == 0
    front, back = leaves(tmp_path / f"rare-species-cards-{paper}.pdf")[0]
    x, y = middle(front.cards()[0])
    assert has_sticker_circle(back, back.width - x - drift[0], y - drift[1])


@pytest.mark.slow
@GAMES
@PAPERS
def test_folding_lays_a_back_behind_every_card(game, paper):
    pages = folded(game, "cards", paper)
    for page in pages:
        assert all(has_sticker_circle(page, x, 2 * fold_y(page) - y) for x, y in map(middle, page.cards()))
    flat = [front for front, _ in leaves(shipped(game, paper)["cards"].pdf)]
    assert [page.text_in(*card) for page in pages for card in page.cards()] == [
        page.text_in(*card) for page in flat for card in page.cards()
    ]


@pytest.mark.slow
@PAPERS
def test_folding_gives_each_pamphlet_its_own_back_inside_the_margins(paper):
    animals = []
    for page in folded("endangered", "pamphlets", paper):
        fold = fold_y(page)
        assert min(one.y - one.height / 2 for one in page.outlines) > 7
        for left, top, right, _ in page.cards():
            animals.append(page.text_in(left, top, right, top + 30))
            behind = page.text_in(left, 2 * fold - top - 20, right, 2 * fold - top)
            assert sorted(behind.split()) == sorted(animals[-1].split())
    assert len(set(animals)) == 24
