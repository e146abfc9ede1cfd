"""What a game gets on paper if it draws nothing of its own: the engine's guide, and its box's cards and board."""

from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.prompt import message, verbatim
from companion.engine.box import by_game
from companion.engine.printables import plain_printables
from companion.packs.languages import languages
from companion.printing.paper import PAPERS, print_words
from companion.printing.pdf_maker import PdfMaker
from tests import third_game
from tests.printing.measuring import LAYOUT, Glued, pages_of
from tests.printing.test_boards import middles

PAIRS, POND = by_game(shipped_boxes())["pairs"], third_game.BOX


def printed(box, layout=LAYOUT, **options):
    files = PdfMaker(box, box.pack, PAPERS["a4"], **options).everything(layout)
    assert [warning for one in files for warning in one.warnings] == []
    return {one.file.removesuffix(".pdf").split("-")[1]: one for one in files}


def text_of(one):
    return " ".join(page.text for page in pages_of(one.pdf))


@pytest.mark.parametrize("language", languages())
def test_pairs_prints_all_its_own_rules_and_none_of_rare_species(language):
    files, words = printed(PAIRS, language=language), print_words(PAIRS.words).in_language(language)

    def say(message_id):
        return " ".join(words.say(message(message_id)).split())

    assert {part: one.sheets for part, one in files.items()} == {"guide": 1, "board": 4, "cards": 2, "parks": 2}
    guide, everything = text_of(files["guide"]), " ".join(map(text_of, files.values()))
    rules = [f"{number}. {say(f'pairs.rule.P{number}')}" for number in range(1, 6)]
    wanted = [*rules, say("pairs.six"), say("pairs.six-text"), say("print.guide.first-text")]
    assert [text for text in wanted if text not in guide] == []
    foreign = [say(f"rare-species.{name}") for name in ("name", "print.males", "print.females", "print.start")]
    assert [text for text in (*foreign, "cage") if text in everything] == []


@pytest.mark.parametrize(
    ("box", "kinds", "is_turned"), [(PAIRS, ("green", "yellow"), True), (POND, ("green", "yellow", "cage"), False)]
)
def test_the_board_has_a_square_over_each_reader_that_it_needs(box, kinds, is_turned):
    board = Glued(printed(box)["board"].pdf)
    on_paper = {place: (-y, x) if is_turned else (x, y) for place, (x, y) in middles(LAYOUT).items()}
    squared = {place for place, middle in on_paper.items() if board.error_mm(middle) < 1}
    assert squared == {place for place in LAYOUT.spots if place.startswith(kinds)}


def test_with_one_pad_a_plain_box_prints_only_a_guide_and_cards():
    files = printed(POND, load_layout("pad"))
    assert list(files) == ["guide", "cards"]
    front, back = pages_of(files["cards"].pdf)
    assert [front.text_in(*card) for card in front.cards()] == ["Frog-1", "Frog-2", "Frog-3"]
    assert back.text.count("sticker here") == 3
    assert "language model" not in front.text  # a contributor's names are not a model's texts


@pytest.mark.parametrize("has_picture", [True, False])
def test_a_plain_card_has_all_of_a_long_name(has_picture):
    name, (face, *_) = "The great crested newt that lives at the bottom of the pond", POND.kind.faces(POND.pack)
    face = replace(face, name=verbatim(name), pictures=face.pictures if has_picture else ())
    (cards,) = plain_printables([face], load_layout("pad"))
    front, _ = pages_of(PdfMaker(POND, POND.pack, PAPERS["a4"]).one(cards).pdf)
    assert [front.text_in(*card) for card in front.cards()] == [name]
