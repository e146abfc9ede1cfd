"""`companion flash`: installs the hub firmware on a Pico that has MicroPython, and names the hub."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from companion.cli.lock import claim_readers
from companion.cli.options import add_settings, settings_of
from companion.config.calibrated import wiring_file
from companion.config.layouts import layout_and_wiring
from companion.contract.errors import CompanionError
from companion.devices.hubs import flashing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("hub", metavar="HUB", help="its name in the wiring table, such as 1")
    parser.add_argument("--port", help="its serial port, if it is not the only Pico on USB")
    parser.add_argument("--force", action="store_true", help="replace the main.py of another project")
    add_settings(parser, "layout")


def main(args: Namespace) -> int:

    settings = settings_of(args)
    # Hubs are often flashed before the build is set, and our own wiring table is always shown whole.
    is_own_tray = settings.layout and settings.build != "pad"
    table = settings if is_own_tray else replace(settings, build="tray+track", neighbour_mm=0)
    _, wiring = layout_and_wiring(table, learnt=False)
    if args.hub not in wiring.hubs:
        raise CompanionError(f"There is no hub called {args.hub!r}. Choose one of {', '.join(wiring.hubs)}.")
    with claim_readers(settings):
        old_name = flashing.flash(args.hub, args.port, args.force)
    was = f"was hub {old_name}, and " if old_name not in (None, args.hub) else ""
    print(f"That Pico {was}is now hub {args.hub}. Label it, and wire its ports:")
    for port, place in sorted((wiring.sockets[place].port, place) for place in wiring.places_on(args.hub)):
        print(f"{port:4}  {place}")
    if os.path.lexists(wiring_file(settings.store)):
        print("This table has been calibrated. If you change any wire, run `companion calibrate` again.")
    return 0
