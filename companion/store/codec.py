"""Headers, entries and packs to and from JSON."""

import json
from collections.abc import Mapping
from typing import Any

from companion.contract.events import Ruling, Unanswered
from companion.contract.game import Setup
from companion.contract.journal import (
    Accessed,
    Acted,
    Asking,
    Closed,
    Damaged,
    Entry,
    Evidence,
    Fouled,
    Header,
    Heard,
    Homed,
    Opened,
    Paired,
    Replaced,
    Threw,
    Undone,
    Unpaired,
    Vouched,
)
from companion.contract.layout import Layout, Spot
from companion.contract.pack import Pack, Row
from companion.contract.phones import Access, AllowedBy

BARE: dict[str, Entry] = {"closed": Closed(), "undone": Undone(), "opened": Opened(), "damaged": Damaged()}


def encode(value: object) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"))


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else vars(value)


def kind_of(entry: Entry) -> str:
    return type(entry).__name__.lower()


def header_from(data: Mapping[str, Any], pack: Pack) -> Header:
    setup, layout = data["setup"], data["layout"]
    spots = {place: Spot(**spot) for place, spot in layout["spots"].items()}
    return Header(
        data["game"],
        Setup(**{**setup, "house": tuple(setup["house"])}),  # an older header lacks the later fields
        data["seed"],
        pack,
        Layout(layout["build"], spots, frozenset(layout["wired"])),
        data.get("box", ""),
    )


def decode_pack(text: bytes) -> Pack:
    return pack_from(json.loads(text))


def pack_from(pack: Mapping[str, Any]) -> Pack:
    tables = {name: tuple(Row(**row) for row in rows) for name, rows in pack["tables"].items()}
    return Pack(pack["name"], tables, pack.get("pictures", {}))


def decode_entry(kind: str, text: bytes) -> Entry:
    match kind, json.loads(text):
        case "acted", {"action": action, "fields": fields, "rulings": rulings, "evidence": seen}:
            return Acted(action, dict(fields), tuple(Ruling(**ruling) for ruling in rulings), _evidence(**seen))
        case "fouled", {"rule": rule, "card": card, "evidence": seen}:
            return Fouled(rule, card, _evidence(**seen))
        case "homed", {"card": card, "place": place}:
            return Homed(card, place)
        case "threw", {"numbers": numbers}:
            return Threw(tuple(numbers))
        case "asking", {"questions": questions}:
            return Asking(tuple(Unanswered(**question) for question in questions))
        case "closed" | "undone" | "opened" | "damaged", _:
            return BARE[kind]
        case "vouched", {"place": place}:
            return Vouched(place)
        case "heard", {"place": place}:
            return Heard(place)
        case "replaced", {"card": card}:
            return Replaced(card)
        case "paired", {"seat": seat, "link": link, "key": key}:
            return Paired(seat, link, key)
        case "unpaired", {"seat": seat}:
            return Unpaired(seat)
        case "accessed", {"seat": seat, "access": access, "allowed_by": allowed_by}:
            return Accessed(seat, Access(access), AllowedBy(allowed_by))
    raise ValueError(f"a journal entry of kind {kind!r} is malformed")


def _evidence(kind: str, details: list[str]) -> Evidence:
    return Evidence(kind, tuple(details))
