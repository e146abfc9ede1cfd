"""`companion calibrate`: learns which hub and port each reader is wired to, from a card laid on each place."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from companion.cli.options import add_settings, claim_readers, settings_of
from companion.config.calibrated import forget_sockets, wiring_file

NEEDS_ATTENTION = 1


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser("calibrate", help="learn which reader of the tray is where", description=__doc__)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--missing", action="store_true", help="ask only for places that are not yet known")
    how.add_argument("--reset", action="store_true", help="forget what was learnt, and go back to the default wiring")
    add_settings(parser, "build", "store", "oled", "ports", "gain_db", "sound", "layout")
    parser.set_defaults(main=main)


def main(args: Namespace) -> int:
    from companion.workshop.calibrating import calibrate

    settings = settings_of(args)
    with claim_readers(settings):  # for --reset too: a daemon would go on with the wiring that it started with
        if not args.reset:
            return 0 if calibrate(settings, only_missing=args.missing) else NEEDS_ATTENTION
        had_one = forget_sockets(wiring_file(settings.store))
    print("The default wiring is in use again." if had_one else "The default wiring was in use already.")
    return 0
