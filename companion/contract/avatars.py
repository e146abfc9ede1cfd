"""The avatars by which players are known from game to game, in place of names. Their ids are stored."""

from companion.contract.prompt import Message, message

AVATARS = {  # each with its OpenMoji picture
    "bat": "1F987",
    "bee": "1F41D",
    "butterfly": "1F98B",
    "camel": "1F42B",
    "cat": "1F408",
    "crab": "1F980",
    "deer": "1F98C",
    "dinosaur": "1F995",
    "dog": "1F415",
    "dragon": "1F409",
    "duck": "1F986",
    "fox": "1F98A",
    "frog": "1F438",
    "hedgehog": "1F994",
    "horse": "1F40E",
    "mouse": "1F401",
    "octopus": "1F419",
    "owl": "1F989",
    "pig": "1F416",
    "rabbit": "1F407",
    "snail": "1F40C",
    "squirrel": "1F43F",
    "swan": "1F9A2",
    "unicorn": "1F984",
}


def avatar_name(avatar: str) -> Message:
    return message(f"avatar.{avatar}")
