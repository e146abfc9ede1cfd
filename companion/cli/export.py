"""`companion export`: prints a stored game, secrets included. For an unfinished game, that opens its record."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace

from companion.catalog import shipped_boxes
from companion.cli.games import summary
from companion.cli.options import add_settings, settings_of
from companion.contract.errors import CompanionError
from companion.contract.journal import Opened
from companion.referee.record import Record, Status
from companion.store import codec
from companion.store.archive import Archive
from companion.store.games import Summary

FORMAT = 1


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser("export", help="print a stored game as JSON or as a table script", description=__doc__)
    parser.add_argument(
        "game", nargs="?", type=int, metavar="GAME", help="its number in `companion games` (the latest)"
    )
    parser.add_argument("--format", choices=("json", "table"), default="json", help="(%(default)s)")
    add_settings(parser, "store")
    parser.set_defaults(main=main)


def main(args: Namespace) -> int:
    store = settings_of(args).store
    archive, boxes = Archive(store), shipped_boxes()
    if args.game is None and not archive.latest():
        raise CompanionError(f"There is no game in {store}. Play one first.")
    number = archive.latest() if args.game is None else args.game
    record = Record(boxes, journal := archive.journal(number))
    opens = record.status not in (Status.OVER, Status.DAMAGED) and not record.opened
    if opens:
        record = Record(boxes, replace(journal, entries=(*journal.entries, Opened())))
    text = _as_script(record) if args.format == "table" else _as_json(archive.summary(number), record)
    if opens:  # only once there is something to print, and before any of it is
        archive.note(number, Opened())
        print(f"Game {number} is unfinished, so its record now says that it was opened.", file=sys.stderr)
    print(text, end="")
    return 0


def _as_script(record: Record) -> str:
    from companion.sim.scripts.transcript import transcribe  # the simulator, which the daemon should not carry

    return transcribe(record)


def _as_json(stored: Summary, record: Record) -> str:
    journal = record.journal
    entries = [{"kind": codec.kind_of(entry), **json.loads(codec.encode(entry))} for entry in journal.entries]
    about = summary(replace(stored, standing=record.standing, opened=record.opened))
    game = {"format": FORMAT, **about, "header": json.loads(codec.encode(journal.header))}
    return json.dumps({**game, "entries": entries}, indent=1) + "\n"
