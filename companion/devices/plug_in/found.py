"""What a search for readers finds."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from companion.contract.inputs import Reading
from companion.contract.prompt import Message

REPORT_EVERY_S = 0.25  # at least, so that a reader which has hung can be told from a quiet one

Readings = Generator[Reading, None, None]


@dataclass(frozen=True)
class Found:
    """A device that is plugged in. Nothing is sent to it until `read` is called."""

    port: str
    name: str
    read: Callable[[], Readings]  # opens it, and yields until it fails with OSError
    is_reader: bool = True  # if not, it could be anything, and is used only if the owner names its port
    advice: Message | None = None
    sees_removal: bool = True


class SearchError(Exception):
    """One kind of reader cannot be looked for."""

    def __init__(self, why: Message) -> None:
        super().__init__(why.id)
        self.why = why
