"""This game's messages, whose texts are in the TOML files beside it."""

from companion.contract.prompt import Message, message


def word(name: str, /, **values: int | str | Message) -> Message:
    return message(f"endangered.{name}", **values)
