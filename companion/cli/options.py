"""Options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path

from platformdirs import user_data_path


def add_store(parser: ArgumentParser) -> None:
    store = user_data_path("companion") / "companion.db"
    parser.add_argument("--store", type=Path, default=store, metavar="FILE", help="games and tags (%(default)s)")
