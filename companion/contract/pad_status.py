"""What the pages and the doctor are told of the pad's readers."""

from dataclasses import dataclass

from companion.contract.prompt import Message


@dataclass(frozen=True)
class PadStatus:
    working: tuple[str, ...] = ()  # the readers' names
    troubles: tuple[Message, ...] = ()  # each with its remedy
    advice: tuple[Message, ...] = ()  # about readers that work
    unknown: tuple[tuple[str, str], ...] = ()  # the port and name of each device that the owner could say is a reader
