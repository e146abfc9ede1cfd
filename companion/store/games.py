"""Stored games. Each has a header, its entries, and a summary that is written with them.

The summary is what a list of games shows. It also counts the entries and holds one checksum of them all, so a game is
checked without decoding it, and an entry that has gone is missed.
"""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.contract.journal import Acted, Closed, Damaged, Entry, Fouled, Header, Journal, Opened, Standing, Undone
from companion.store import codec, packs, rows

ENTRIES_A_GAME = 1_000_000  # an entry's id is its game's number times this, plus its place in the game
NO_STANDING = '"standing":null'


@dataclass(frozen=True)
class Summary:
    """What is known of a stored game without reading its entries."""

    number: int
    game: str | None = None
    build: str | None = None
    players: int | None = None
    pack: str | None = None  # its id. None if the game's header was lost, and with it the whole game
    entries: int = 0
    checksum: int = 0  # of the header and the entries, end to end
    fouls: int = 0
    undos: int = 0
    opened: bool = False
    closed: bool = False
    damaged: bool = False  # some of it was lost
    cut_short: bool = False  # and nothing was played after that
    standing: Standing | None = None  # None until the game has been replayed, as after an upgrade


def latest(database: sqlite3.Connection) -> int:
    """Return the latest game's number. Games are numbered from 1, so 0 means that there is none."""
    return rows.last_number(database, "summaries")


def summary(database: sqlite3.Connection, number: int) -> Summary:
    return _decode_summary(rows.get(database, "summaries", number))


def checked_summary(database: sqlite3.Connection, number: int) -> Summary:
    """Return a game's summary, having checked that the game is still as it says."""
    if not _is_whole(database, game := summary(database, number)):
        raise ValueError(f"game {number} fails its checksum")
    return game


def summaries(database: sqlite3.Connection) -> list[Summary]:
    """Return every game's summary, the oldest first, having checked every byte of every game."""
    found = [_decode_summary(data) for _, data in rows.every(database, "summaries")]
    check_latest(database)
    if len(found) != latest(database) or not all(_is_whole(database, game) for game in found):
        raise ValueError("a game fails its checksum")
    if not all(packs.is_sound(database, pack) for pack in {game.pack for game in found} if pack):
        raise ValueError("a pack fails its checksum")
    return found


def missing_standings(
    database: sqlite3.Connection, replay: Callable[[Journal], Standing]
) -> Iterator[tuple[int, Standing]]:
    """Replay the games whose standing is not stored, and yield each one's number and standing."""
    for (number,) in database.execute("SELECT id FROM summaries WHERE instr(body, ?)", [NO_STANDING]).fetchall():
        found = journal(database, number)
        yield number, replay(found) if found else Standing(None)


def check_latest(database: sqlite3.Connection) -> None:
    """Raise ValueError if there are rows beyond the latest summary, which has then been lost."""
    number = latest(database)
    end = number * ENTRIES_A_GAME + summary(database, number).entries if number else 1
    if rows.last_number(database, "games") > number or rows.last_number(database, "entries") >= end:
        raise ValueError("the latest game's summary is missing")


def header(database: sqlite3.Connection, number: int) -> Header:
    fields = json.loads(rows.get(database, "games", number))
    return codec.header_from(fields, packs.load(database, fields["pack"]))


def journal(database: sqlite3.Connection, number: int) -> Journal | None:
    """Return a game's journal, or None if there is no such game or all of it was lost."""
    if not 0 < number <= latest(database) or not (game := summary(database, number)).pack:
        return None
    entries = tuple(_sound_entries(database, number))
    if len(entries) != game.entries:
        raise ValueError(f"an entry of game {number} fails its checksum")
    return Journal(header(database, number), entries)


def in_progress(database: sqlite3.Connection) -> Journal | None:
    """Return the latest game's journal, unless that game is closed."""
    check_latest(database)
    number = latest(database)
    return journal(database, number) if number and not summary(database, number).closed else None


def begin(database: sqlite3.Connection, header: Header) -> int:
    """Store a new game, and return its number."""
    number = latest(database) + 1
    rows.add(
        database, "games", number, codec.encode({**vars(header), "pack": packs.save(database, header.pack)}).encode()
    )
    _save(database, replace(_fresh_summary(database, number), standing=Standing(0)))
    return number


def append(database: sqlite3.Connection, number: int, entries: Sequence[Entry | Standing]) -> None:
    _save(database, _appended(database, summary(database, number), entries))


def forget_standing(database: sqlite3.Connection, number: int) -> None:
    _save(database, replace(summary(database, number), standing=None))


def mark_lost(database: sqlite3.Connection, game: Summary) -> None:
    """Keep the number, and what is known, of a game that cannot be read at all."""
    rows.delete(database, "games", [game.number])
    _cut(database, game.number, 0)
    lost = replace(game, pack=None, entries=0, checksum=0, closed=True, damaged=True, cut_short=True)
    _save(database, replace(lost, standing=game.standing or Standing(None)))


def repair(database: sqlite3.Connection) -> bool:
    """Cut each damaged game back to its last sound entry, mark it, and return whether there was any damage."""
    damaged = rows.drop_spoilt(database, "games", "summaries", "packs")
    known = {key: _decode_summary(data) for key, data in rows.every(database, "summaries")}
    headers = {key: json.loads(data)["pack"] for key, data in rows.every(database, "games")}
    damaged_packs = {pack for pack in set(headers.values()) if not packs.is_sound(database, pack)}
    lost_packs = {pack for pack in damaged_packs if not packs.repair(database, pack)}
    last = max(latest(database), rows.last_number(database, "games"))
    for number in range(1, last + 1):
        game = known.get(number)
        if game and game.pack not in lost_packs and _is_whole(database, game):
            continue
        damaged = True
        if number in headers and headers[number] not in lost_packs:
            _rebuild(database, number, game, is_latest=number == last)
        else:
            mark_lost(database, game or Summary(number))
    end = last * ENTRIES_A_GAME + summary(database, last).entries if last else 0
    strays = database.execute("DELETE FROM entries WHERE id >= ?", [end]).rowcount
    return damaged or bool(damaged_packs or strays)


def _rebuild(database: sqlite3.Connection, number: int, was: Summary | None, is_latest: bool) -> None:
    """Store a game again from its sound entries. Only the game that was being played can go on from there."""
    entries = list(_sound_entries(database, number))
    is_cut = _cut(database, number, len(entries)) > 0 or (was is not None and len(entries) < was.entries)
    _cut(database, number, 0)
    game = _appended(database, _fresh_summary(database, number), entries)
    if is_cut:
        has_ended = not is_latest or (was is not None and was.closed)
        marks: list[Entry] = [*[Opened()] * (was is not None and was.opened and not game.opened), Damaged()]
        game = _appended(database, game, [*marks, *[Closed()] * has_ended])
        if was and has_ended:
            game = replace(game, fouls=was.fouls, undos=was.undos, standing=was.standing)
    _save(database, game)


def _fresh_summary(database: sqlite3.Connection, number: int) -> Summary:
    body = rows.body_of(database, "games", number) or b""
    fields = json.loads(rows.checked("games", number, body))
    about = fields["game"], fields["layout"]["build"], fields["setup"]["players"], fields["pack"]
    return Summary(number, *about, checksum=zlib.crc32(body))


def _appended(database: sqlite3.Connection, game: Summary, writes: Sequence[Entry | Standing]) -> Summary:
    """Store entries, and return the summary as it then is."""
    now = dict(vars(game))
    for write in writes:
        match write:
            case Standing():
                now["standing"] = write
                continue
            case Acted() | Undone():
                now |= {"standing": None, "cut_short": False, "undos": now["undos"] + isinstance(write, Undone)}
            case Fouled():
                now["fouls"] += 1
            case Opened():
                now["opened"] = True
            case Closed():
                now["closed"] = True
            case Damaged():
                now |= {"damaged": True, "cut_short": True}
        key = game.number * ENTRIES_A_GAME + now["entries"]
        body = rows.signed("entries", key, f"{codec.kind_of(write)} {codec.encode(write)}".encode())
        database.execute("REPLACE INTO entries VALUES (?, ?)", [key, body.decode()])
        now |= {"entries": now["entries"] + 1, "checksum": zlib.crc32(body, now["checksum"])}
    return Summary(**now)


def _sound_entries(database: sqlite3.Connection, number: int) -> Iterator[Entry]:
    """Yield a game's entries, up to the first that is missing or spoilt."""
    first = number * ENTRIES_A_GAME
    query = f"SELECT id, {rows.BODY} FROM entries WHERE id >= ? AND id < ? ORDER BY id"
    for due, (key, body) in enumerate(database.execute(query, [first, first + ENTRIES_A_GAME]).fetchall(), first):
        if key != due or not rows.is_sound("entries", key, body):
            return
        kind, _, fields = body[rows.CHECKSUM_BYTES :].partition(b" ")
        yield codec.decode_entry(kind.decode(), fields)


def _is_whole(database: sqlite3.Connection, game: Summary) -> bool:
    """Check a game's header and entries against its summary. SQLite joins them, which is far quicker than Python."""
    first = game.number * ENTRIES_A_GAME
    query = "SELECT CAST(group_concat(body, '') AS BLOB), total(id) FROM entries WHERE id >= ? AND id < ?"
    joined, ids = database.execute(query, [first, first + ENTRIES_A_GAME]).fetchone()
    checksum = zlib.crc32(joined or b"", zlib.crc32(rows.body_of(database, "games", game.number) or b""))
    return checksum == game.checksum and ids == game.entries * (2 * first + game.entries - 1) // 2


def _cut(database: sqlite3.Connection, number: int, kept: int) -> int:
    """Delete all but a game's first entries, and return how many went."""
    first = number * ENTRIES_A_GAME
    query = "DELETE FROM entries WHERE id >= ? AND id < ?"
    return database.execute(query, [first + kept, first + ENTRIES_A_GAME]).rowcount


def _save(database: sqlite3.Connection, game: Summary) -> None:
    rows.put(database, "summaries", game.number, codec.encode(game).encode())


def _decode_summary(data: bytes) -> Summary:
    fields = json.loads(data)
    return Summary(**{**fields, "standing": fields["standing"] and Standing(**fields["standing"])})
