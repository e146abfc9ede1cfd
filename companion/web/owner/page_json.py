"""The owner's page as JSON, and the checks on a typed name. Every word is text, and the page sets it as no more."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from companion.contract.layout import Layout
from companion.contract.own_box import CardKind
from companion.contract.owner import BoxSummary, EnrolmentStep, OwnerPage
from companion.contract.prompt import Art, Choice, Keys, Message, Prompt, Screen, Via, as_typed, message, verbatim
from companion.engine.box import Box
from companion.screens.lettering import unshowable
from companion.screens.painter import Painter
from companion.screens.proofreading import WIDEST_ART
from companion.screens.words import Words
from companion.web.pages import Json, RefusalError

LONGEST_NAME = 60
JOINERS = "\u200c\u200d"  # invisible, but Persian and the Indic scripts are spelt with them


class OwnerJson:
    """Makes the JSON of the owner's page, in one language."""

    def __init__(self, fitted: Sequence[Box], layout: Layout, words: Words) -> None:
        self._words, self._say, self._painter = words, words.say, Painter(words, layout)
        self._box_kinds = {box.kind.id: box.kind for box in fitted}
        # The page looks a few times a second, and each name is tried on several screens.
        self._warn_of_label = lru_cache(64)(self._label_warning)
        self._warn_of_card = lru_cache(1024)(self._card_warning)

    def page(self, page: OwnerPage) -> Json:
        return {
            "language": self._words.language,
            "taken": page.key is not None,
            "heard": page.heard,
            "boxes": [self._box(box, page.boxes) for box in page.boxes],
            "makeable": [{"choice": choice, "game": self._say(game)} for choice, game in page.makeable],
            "step": page.step and self._step(page.step),
        }

    def _label_warning(self, label: str) -> str | None:
        return self._warning(label, [Prompt(verbatim(""), (WIDEST_ART, as_typed(label)))])

    def _card_warning(self, box_kind_id: str, card_kind: CardKind) -> str | None:
        """Return the warning about a card's name, which is tried on the same screens as one in a pack."""
        box_kind = self._box_kinds[box_kind_id]
        cells = box_kind.pack_form.cell_screens(box_kind.editor.pack([card_kind])) if box_kind.editor else ()
        return self._warning(card_kind.name, [prompt for cell in cells for prompt in cell.prompts])

    def _warning(self, name: str, prompts: Iterable[Prompt]) -> str | None:
        """Return a warning if the OLED lacks some of a name's letters, or would cut it short in any of the prompts."""
        if missing := unshowable(name):
            return self._say(message("owner-page.undrawn", letters=" ".join(missing)))
        if name and not all(self._painter.paint(Screen(prompt, Keys())).fits for prompt in prompts):
            return self._say(message("owner-page.cut-short"))
        return None

    def _box(self, box: BoxSummary, boxes: Sequence[BoxSummary]) -> Json:
        text, same = self._words.pack_text, self._say(message("owner-page.same-name"))
        same_labels = _repeated(self._say(other.name) for other in boxes if other.game == box.game)
        same_names = _repeated(text(kind.shown) for kind in box.card_kinds)
        return {
            "id": box.id,
            "game": self._say(self._box_kinds[box.game].name),
            "name": self._say(box.name),
            "label": box.label,
            "warning": same if box.label in same_labels else self._warn_of_label(box.label or ""),
            "picture": box.picture,
            "done": box.tag_count.done,
            "total": box.tag_count.total,
            "actions": box.actions,
            "kinds": [
                {key: getattr(kind, key) for key in ("id", "picture", "art", "deck")}
                | {"name": text(kind.name), "shown": text(kind.shown)}
                | {"warning": same if text(kind.name) in same_names else self._warn_of_card(box.game, kind)}
                for kind in box.card_kinds
            ],
            "suggestions": {deck: [[text(one.name), one.picture] for one in some] for deck, some in box.suggestions},
        }

    def _step(self, step: EnrolmentStep) -> Json:
        return {
            "box": step.box,
            **self._prompt(step.prompt),
            "notice": step.notice and self._prompt(step.notice),
            "choices": list(map(self._choice, step.choices)),
        }

    def _choice(self, choice: Choice) -> Json:
        return {
            "id": choice.id,
            "label": self._say(choice.label),
            "back": choice.via is Via.BACK,
            "usual": choice.default,
            "shows": choice.shows and self._prompt(choice.shows),
        }

    def _prompt(self, prompt: Prompt) -> Json:
        return {
            "title": self._say(prompt.title),
            "text": " ".join(self._say(part) for part in prompt.body if isinstance(part, Message)),
            "picture": next((part.code for part in prompt.body if isinstance(part, Art)), None),
        }


def stored_name(page: OwnerPage, box_id: str, name: str, words: Words) -> str:
    """Return a name as it is stored. A suggested one is kept in English, so that it keeps its fact and translations."""
    boxes = (box for box in page.boxes if box.id == box_id)
    suggested = (each.name for box in boxes for _, suggestions in box.suggestions for each in suggestions)
    return next((english for english in suggested if words.pack_text(english) == name), name)


def tidied(typed: object) -> str:
    """Return a typed name with its spacing and accents normalised, or refuse it."""
    if not isinstance(typed, str):
        raise RefusalError(400, "owner-page.not-text")
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > LONGEST_NAME:
        raise RefusalError(400, "owner-page.too-long", count=len(name), most=LONGEST_NAME)
    if any(unicodedata.category(letter) in ("Cc", "Cf", "Cs") and letter not in JOINERS for letter in name):
        raise RefusalError(400, "owner-page.invisible")
    return name


def _repeated(names: Iterable[str]) -> set[str]:
    """Return the names that differ from another in capitals at most."""
    names = [name for name in names if name]
    counts = Counter(name.casefold() for name in names)
    return {name for name in names if counts[name.casefold()] > 1}
