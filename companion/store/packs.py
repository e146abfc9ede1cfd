"""The packs that games were played with, each stored once.

Many games depend on one pack, so it is cut into pieces of a page each, with one more that holds their parity. Any one
piece can be lost, and is worked out from the rest.
"""

import hashlib
import sqlite3
from collections.abc import Iterable
from functools import reduce
from operator import xor

from companion.contract.pack import Pack
from companion.store import codec, rows

PIECE_BYTES = 3900  # with its id and checksum, a piece fills one page and shares it with no other


def save(database: sqlite3.Connection, pack: Pack) -> str:
    """Store a pack unless it is there already, and return its id."""
    data = codec.encode(pack).encode()
    pieces = [data[at : at + PIECE_BYTES].ljust(PIECE_BYTES) for at in range(0, len(data), PIECE_BYTES)]
    pack_id = f"{hashlib.sha256(data).hexdigest()[:32]}-{len(pieces)}"
    for key, stored, piece in zip(_keys(pack_id), _pieces(database, pack_id), [*pieces, None], strict=True):
        if stored is None:
            rows.put(database, "packs", key, piece or _parity(pieces))
    return pack_id


def load(database: sqlite3.Connection, pack_id: str) -> Pack:
    *pieces, _ = (rows.get(database, "packs", key) for key in _keys(pack_id))
    return codec.decode_pack(b"".join(pieces))


def is_sound(database: sqlite3.Connection, pack_id: str) -> bool:
    return None not in _pieces(database, pack_id)


def repair(database: sqlite3.Connection, pack_id: str) -> bool:
    """Put back a lost piece, and return whether the pack is whole."""
    pieces = _pieces(database, pack_id)
    if pieces.count(None) == 1:
        rows.put(database, "packs", _keys(pack_id)[pieces.index(None)], _parity(filter(None, pieces)))
    return pieces.count(None) <= 1


def _keys(pack_id: str) -> list[str]:
    return [f"{pack_id}/{number}" for number in range(int(pack_id.rpartition("-")[2]) + 1)]


def _pieces(database: sqlite3.Connection, pack_id: str) -> list[bytes | None]:
    """Return every piece, the parity last, with None for one that is missing or spoilt."""
    bodies = {key: rows.body_of(database, "packs", key) or b"" for key in _keys(pack_id)}
    return [body[rows.CHECKSUM_BYTES :] if rows.is_sound("packs", key, body) else None for key, body in bodies.items()]


def _parity(pieces: Iterable[bytes]) -> bytes:
    return reduce(xor, map(int.from_bytes, pieces)).to_bytes(PIECE_BYTES)
