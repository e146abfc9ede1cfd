"""Messages into words."""

from collections.abc import Iterable, Mapping

from companion.contract.prompt import Message


class Words:
    def __init__(self, catalogues: Iterable[Mapping[str, str]]) -> None:
        self._patterns = {key: pattern for catalogue in catalogues for key, pattern in catalogue.items()}

    def say(self, message: Message) -> str:
        """Values are filled in once, so braces in a pack's own text stay as they are."""
        values = {name: self.say(value) if isinstance(value, Message) else value for name, value in message.values}
        return self._patterns[message.id].format_map(values)
