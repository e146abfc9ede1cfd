"""`companion flash`: installs the hub firmware on a Pico that has MicroPython, and names the hub."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from companion.contract.errors import CompanionError


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser("flash", help="make a Pico into one of the tray's hubs", description=__doc__)
    parser.add_argument("hub", metavar="HUB", help="its name in the wiring table, such as 1")
    parser.add_argument("--port", help="its serial port, if it is not the only Pico on USB")
    parser.set_defaults(main=main)


def main(args: Namespace) -> int:
    from companion.devices.hubs.flashing import flash
    from companion.packs.loading import load_layout
    from companion.packs.wiring import load_wiring

    wiring = load_wiring(load_layout("tray+track"))
    if args.hub not in wiring.hubs:
        raise CompanionError(f"There is no hub called {args.hub!r}. Choose one of {', '.join(wiring.hubs)}.")
    flash(args.hub, args.port)
    print(f"That Pico is now hub {args.hub}. Label it, and wire its ports:")
    for port, place in sorted((wiring.sockets[place].port, place) for place in wiring.places_on(args.hub)):
        print(f"{port:4}  {place}")
    return 0
