"""`companion calibrate`: learns which hub and port each reader is wired to, from a card laid on each place."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress

from companion.cli.lock import claim_readers
from companion.cli.options import add_settings, settings_of
from companion.config.calibrated import forget_sockets, read_sockets, rewired, wiring_file, write_sockets
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.layout import Layout
from companion.contract.names import Place
from companion.contract.wiring import UNKNOWN, Socket, Wiring
from companion.devices.buttons import open_buttons
from companion.devices.buzzer import open_buzzer
from companion.devices.hubs.peer import gain_refusal
from companion.devices.hubs.ports import SerialCables
from companion.devices.hubs.probe import Probe
from companion.devices.keyboard import Keyboard
from companion.devices.oled import open_oled
from companion.devices.plug_in.pad import open_reader
from companion.workshop.calibration import Calibration, CalibrationResult
from companion.workshop.console import Console
from companion.workshop.doctor.readers import why_missing
from companion.workshop.doctor.storage import nearest_folder
from companion.workshop.trial import Flaw
from nfchub.protocol import PORTS
from nfchub.rc522 import DEFAULT_GAIN_DB

NEEDS_ATTENTION = 1
KEYS = (
    "Type s and Enter to skip a place, r to keep the rest and save, or b to go back. Ctrl-C stops, and saves nothing."
)


def add_arguments(parser: ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--missing", action="store_true", help="ask only for places that are not yet known")
    how.add_argument("--reset", action="store_true", help="forget what was learnt, and go back to the default wiring")
    add_settings(parser, "build", "store", "reader", "reader_port", "oled", "ports", "gain_db", "sound", "layout")


def main(args: Namespace) -> int:
    settings = settings_of(args)
    with claim_readers(settings):  # for --reset too: a daemon would go on with the wiring that it started with
        if not args.reset:
            return 0 if calibrate(settings, only_missing=args.missing) else NEEDS_ATTENTION
        had_one = forget_sockets(wiring_file(settings.store))
    print("The default wiring is in use again." if had_one else "The default wiring was in use already.")
    return 0


def calibrate(settings: Settings, only_missing: bool) -> bool:
    """Calibrate the table, and save what was learnt. Return whether every place is known and sound."""
    layout, default = layout_and_wiring(settings, learnt=False)
    if not default.hubs:
        raise CompanionError(f"The {settings.build} build has no hubs to calibrate. For a tray, add --build tray.")
    file = wiring_file(settings.store)
    before = read_sockets(file, layout)
    places = [place for place in layout.spots if place in default.sockets]
    if only_missing and not (places := [place for place in places if before.get(place, UNKNOWN) == UNKNOWN]):
        print("Every place of this build is known. To learn them again, leave out --missing.")
        return True
    if not os.access(folder := nearest_folder(file), os.W_OK):  # now, and not after the last place
        raise CompanionError(f"Cannot save in {folder}. Run this as the user who runs `companion run`.")
    try:
        outcome = _run_on_hardware(settings, layout, default, before, places)
    except KeyboardInterrupt:
        print("\nStopped. Nothing was saved.")
        raise
    if not outcome.seen and not outcome.inferred:
        print("\n".join(["No place was learnt, so nothing was saved.", *_flaws(outcome, settings.gain_db)]))
        return False
    # A place that is only assumed to have its default port stays out of the file, so that --missing still asks for it.
    known = {place: at for place, at in outcome.sockets.items() if place in before or place not in outcome.kept}
    write_sockets(file, merged(before, known), layout)
    troubles = list(report(outcome, settings.gain_db))
    print("\n".join([f"\nLearnt {len(outcome.seen)} of {len(places)} places, and saved {file}.", *troubles]))
    return not troubles


def merged(before: Mapping[Place, Socket], now: Mapping[Place, Socket]) -> dict[Place, Socket]:
    """Return the saved wiring with the new laid over it. A larger build's places stay, unless their ports are taken."""
    return {place: UNKNOWN if socket in now.values() else socket for place, socket in before.items()} | dict(now)


def report(outcome: CalibrationResult, gain_db: int = DEFAULT_GAIN_DB) -> Iterator[str]:
    """Yield a line for each thing that needs attention."""
    for place in outcome.inferred:
        yield f"{place} was not seen, and is taken to be on {outcome.sockets[place]}, the one port left for it."
    if outcome.kept:
        yield f"Not seen, and left as they were: {', '.join(outcome.kept)}. If any was rewired, calibrate again."
    if outcome.unknown:
        yield (
            f"Unknown, and so out of play: {', '.join(outcome.unknown)}. "
            "Mend their readers, and run `companion calibrate --missing`."
        )
    yield from _flaws(outcome, gain_db)


def _flaws(outcome: CalibrationResult, gain_db: int) -> Iterator[str]:
    for place, problem in outcome.problems.items():
        yield f"The reader of {place} {problem.cause}. {problem.flaw.remedy(gain_db)}"
    for reader, place in outcome.crosstalk:
        name = f"on {reader}" if isinstance(reader, Socket) else f"of {reader}"
        yield f"Crosstalk: the reader {name} read the card on {place}. {Flaw.CROSSTALK.remedy(gain_db)}"


def _run_on_hardware(
    settings: Settings, layout: Layout, default: Wiring, before: Mapping[Place, Socket], places: list[Place]
) -> CalibrationResult:
    believed = rewired(default, before)
    with ExitStack() as stack:
        pad = stack.enter_context(open_reader(settings))
        probe = Probe(stack.enter_context(closing(SerialCables(settings.ports))), pad.poll_quietly, settings.gain_db)
        _find_hubs(probe, sorted({*default.hubs, *believed.hubs}))
        if PORTS * len(probe.hubs) < len(default.sockets):
            print(f"Those that answer have too few ports for {len(default.sockets)} readers. Skip the others' places.")
        console = Console(Keyboard(sys.stdin), layout)
        with suppress(CompanionError):  # the terminal is enough
            console.draw_with(stack.enter_context(open_oled(settings.oled)).show)
        with suppress(CompanionError):
            stack.enter_context(open_buttons(console.press))
            console.has_buttons = True
        if settings.sound:
            console.play = stack.enter_context(open_buzzer()).play
        print(f"Take any one card with a tag. {KEYS}")
        return Calibration(probe, console, default, believed, before.keys()).run(places)


def _find_hubs(probe: Probe, hubs: list[str]) -> None:
    probe.find_hubs(hubs)
    missing = [" ".join(why_missing(hub, probe.ports.values(), hubs)) for hub in hubs if hub not in probe.hubs]
    if not probe.hubs:
        raise CompanionError(missing[0])
    for line in missing:
        print(line)
    for hub in probe.refusing_gain:
        print(*gain_refusal(hub))
