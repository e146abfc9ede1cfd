"""`companion games`: lists the stored games, latest first. It tells no secret, and works while the daemon runs."""

import json
from argparse import ArgumentParser, Namespace

from companion.catalog import shipped_boxes
from companion.cli.options import add_settings, settings_of
from companion.engine.referee.record import Record, Status
from companion.store.archive import Archive
from companion.store.games import Summary

ROW = "{number:>6}  {game:<14}{build:<12}{players:>7}{turns:>7}{fouls:>7}{undos:>7}  {status}"


def add_arguments(parser: ArgumentParser) -> None:
    add_settings(parser, "store")
    parser.add_argument("--json", action="store_true", help="print one JSON object a game")


def main(args: Namespace) -> int:
    boxes = shipped_boxes()
    games = Archive(settings_of(args).store).summaries(lambda journal: Record(boxes, journal).standing)
    if not args.json:
        print(ROW.format_map({key: key for key in summary(games[0])}) if games else "No game has been played yet.")
    for row in map(summary, reversed(games)):
        print(json.dumps(row) if args.json else _in_columns(row))
    return 0


def summary(game: Summary) -> dict[str, object]:
    """Return a game's public keys, as `games --json` and `export` give them."""
    return {
        "number": game.number,
        "game": game.game,
        "build": game.build,
        "players": game.players,
        "turns": game.standing and game.standing.turns,
        "fouls": game.fouls,
        "undos": game.undos,
        "status": status_of(game).value,
        "opened": game.opened,
        "damaged": game.damaged,
    }


def status_of(game: Summary) -> Status:
    if game.cut_short and game.closed:
        return Status.DAMAGED
    if game.standing is None or game.standing.turns is None:
        return Status.READ_ONLY
    return Status.OVER if game.standing.over else Status.LEFT if game.closed else Status.PLAYING


def _in_columns(row: dict[str, object]) -> str:
    line = ROW.format_map({key: "?" if value is None else value for key, value in row.items()})
    mended = row["damaged"] and row["status"] != Status.DAMAGED
    return ", ".join([line, *["damaged"] * bool(mended), *["record opened"] * bool(row["opened"])])
