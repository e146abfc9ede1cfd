"""`companion pin`: sets the PIN of the teacher's page. It is typed unseen, or read from standard input."""

import sys
from argparse import ArgumentParser, Namespace
from getpass import getpass

from companion.cli.options import add_settings, settings_of
from companion.contract.classroom import Pin
from companion.contract.errors import CompanionError
from companion.contract.pin_hash import LONGEST, SHORTEST
from companion.store.database import open_store
from companion.store.errors import StoreInUseError
from companion.web.teacher import pins

WEAK = f"A PIN has {SHORTEST} to {LONGEST} digits, and is not a run such as 123456 or a repeat such as 121212."
TRIES = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--unless-set", action="store_true", help="keep a PIN that is set already, and ask nothing")
    add_settings(parser, "store")


def main(args: Namespace) -> int:
    try:
        with open_store(settings_of(args).store) as store:
            if args.unless_set and store.load().classroom.pin.hashed:
                print("The PIN stays as it is.")
            else:
                store.commit([Pin(pins.hashed(_typed() if sys.stdin.isatty() else _piped()))])
                print("The PIN is set.")
    except StoreInUseError:
        raise CompanionError(
            "The companion is running. Stop it first, or set the PIN with the teacher's card."
        ) from None
    return 0


def _typed() -> str:
    try:
        for _ in range(TRIES):
            if not pins.will_do(pin := getpass("New PIN for the teacher's page: ").strip()):
                print(WEAK, file=sys.stderr)
            elif getpass("Again: ").strip() == pin:
                return pin
            else:
                print("The two differ.", file=sys.stderr)
    except (EOFError, UnicodeError):
        pass
    raise CompanionError("The PIN was not changed. Run `companion pin` to try again.")


def _piped() -> str:
    if not pins.will_do(pin := sys.stdin.buffer.readline(100).decode(errors="replace").strip()):
        raise CompanionError(f"{WEAK} Give another.")
    return pin
