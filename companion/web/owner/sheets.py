"""The owner's page as JSON. Every word in it is text, and the page sets it as nothing else."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from companion.contract.layout import Layout
from companion.contract.owner import BoxSummary, EnrolmentStep, OwnerPage
from companion.contract.prompt import Art, Choice, Message, Prompt, Via, message
from companion.engine.box import Box
from companion.screens.painter import Painter
from companion.screens.words import Words
from companion.web.owner.names import label_warning, lot_warning, repeated

Json = dict[str, Any]


class Sheets:
    def __init__(self, fitted: Sequence[Box], layout: Layout, words: Words) -> None:
        painter = Painter(words, layout)
        self._words = words
        self._say, self._titles = words.say, {box.kind.id: box.kind for box in fitted}
        # The page looks a few times a second, and each name is tried on several screens.
        self._label_warning = lru_cache(64)(lambda label: self._warn(label_warning(label, painter)))
        self._lot_warning = lru_cache(1024)(lambda game, lot: self._warn(lot_warning(self._titles[game], lot, painter)))

    def page(self, page: OwnerPage) -> Json:
        return {
            "language": self._words.language,
            "taken": page.key is not None,
            "heard": page.heard,
            "boxes": [self._box(box, page.boxes) for box in page.boxes],
            "makeable": [{"choice": choice, "game": self._say(game)} for choice, game in page.makeable],
            "step": page.step and self._step(page.step),
        }

    def as_listed(self, page: OwnerPage, box_id: str, name: str) -> str:
        """A name from a list is stored in English, so that it keeps its fact and follows the table's language."""
        listed = (idea.name for box in page.boxes if box.id == box_id for _, ideas in box.suggestions for idea in ideas)
        return next((english for english in listed if self._words.pack_text(english) == name), name)

    def _warn(self, warning: Message | None) -> str | None:
        return self._say(warning) if warning else None

    def _box(self, box: BoxSummary, boxes: Sequence[BoxSummary]) -> Json:
        text, same = self._words.pack_text, self._say(message("owner-page.same-name"))
        same_labels = repeated(self._say(other.name) for other in boxes if other.game == box.game)
        same_names = repeated(text(lot.shown) for lot in box.card_kinds)
        return {
            "id": box.id,
            "game": self._say(self._titles[box.game].name),
            "name": self._say(box.name),
            "label": box.label,
            "warning": same if box.label in same_labels else self._label_warning(box.label or ""),
            "picture": box.picture,
            "done": box.tag_count.done,
            "total": box.tag_count.total,
            "errands": box.actions,
            "lots": [
                {key: getattr(lot, key) for key in ("id", "picture", "art", "deck")}
                | {"name": text(lot.name), "shown": text(lot.shown)}
                | {"warning": same if text(lot.name) in same_names else self._lot_warning(box.game, lot)}
                for lot in box.card_kinds
            ],
            "ideas": {deck: [[text(idea.name), idea.picture] for idea in ideas] for deck, ideas in box.suggestions},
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
