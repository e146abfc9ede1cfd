"""Turns messages into words."""

import re
from collections.abc import Callable, Iterable, Mapping

from companion.contract.language import ENGLISH, PACK_TEXT, Language, Translation
from companion.contract.prompt import VERBATIM, Message

NUMBERED = re.compile(r"(.+ )([0-9]+)")  # such as the stand-in for a name that was left blank


class Words:
    """The wording of every message, in English. Another language is read when `in_language` first asks for it."""

    def __init__(
        self, catalogues: Iterable[Mapping[str, str]], translations: Callable[[Language], Translation] = lambda _: {}
    ) -> None:
        self.language = ENGLISH
        self._patterns = {key: pattern for catalogue in catalogues for key, pattern in catalogue.items()}
        self._translations = translations
        self._translation: Translation = {}
        self._by_language = {ENGLISH: self}

    def in_language(self, language: Language) -> "Words":
        if language not in self._by_language:
            words = Words((), self._translations)
            words.language, words._translation = language, self._translations(language)
            words._patterns, words._by_language = self._patterns, self._by_language
            self._by_language[language] = words
        return self._by_language[language]

    def say(self, message: Message) -> str:
        """Return a message's text. Values are filled in once, so braces in a pack's own text stay as they are."""
        values = {name: self.say(value) if isinstance(value, Message) else value for name, value in message.values}
        if message.id == VERBATIM:
            return self.pack_text(str(values["text"]))
        return self.pattern(message.id).format_map(values)

    def knows(self, message_id: str) -> bool:
        return message_id in self._patterns

    def pattern(self, message_id: str) -> str:
        """Return a message's text with its placeholders unfilled."""
        english = self._patterns.get(message_id)
        if english is None:
            raise KeyError(f"The message {message_id} has no words. Add them to its folder's words.toml.")
        return self._translation.get((message_id, english), english)

    def patterns(self, prefix: str) -> dict[str, str]:
        """Return the patterns whose ids have this prefix, by the rest of the id, for a page's script to fill in."""
        return {key.removeprefix(prefix): self.pattern(key) for key in self._patterns if key.startswith(prefix)}

    def pack_text(self, text: str) -> str:
        """Return a text of the shipped packs and lists translated. Any other is its owner's, and stays as it is."""
        if not self._translation:
            return text
        if (numbered := NUMBERED.fullmatch(text)) and (said := self._translation.get((PACK_TEXT, numbered[1] + "{}"))):
            return said.replace("{}", numbered[2])
        return self._translation.get((PACK_TEXT, text), text)
