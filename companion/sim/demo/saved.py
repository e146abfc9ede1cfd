"""What a real table keeps by itself through a power cut: where the pieces lie, who sits where, and their notes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from companion.contract.errors import CompanionError
from companion.contract.names import Card, Place, Seat
from companion.disk import write_whole


@dataclass
class SavedTable:
    """One table's file. The names of its fields are stored."""

    build: str
    people: list[Seat]  # the seats that are not simulated
    lying: dict[Card, Place] = field(default_factory=dict)
    face_up: list[Card] = field(default_factory=list)
    came_from: dict[Card, Place] = field(default_factory=dict)
    format: int = 1
    notes: dict[str, list[str]] = field(default_factory=dict)  # by seat, as JSON spells it


def load(file: Path) -> SavedTable | None:
    """Return the table in a file, or None if there is no file."""
    try:
        saved = SavedTable(**json.loads(file.read_bytes()))
        pieces = dict(saved.lying), list(saved.face_up), dict(saved.came_from)
        notes = {str(int(seat)): list(note) for seat, note in dict(saved.notes).items()}
        return SavedTable(str(saved.build), list(saved.people), *pieces, notes=notes)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError) as error:
        raise CompanionError(f"Cannot read the demo's table {file}: {error}. Move that file aside.") from error


def save(file: Path, table: SavedTable) -> None:
    try:
        write_whole(file, json.dumps(asdict(table)).encode())
    except OSError as error:
        raise CompanionError(f"Cannot save {file}: {error.strerror}. Check that the disk has room.") from error
