"""`companion run`: the daemon on a Raspberry Pi."""

import logging
import os
import secrets
import signal
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from dataclasses import replace

from companion.cli.boxes import fitted_boxes
from companion.cli.lock import claim_readers, locks_folder
from companion.cli.options import add_settings, is_flagged, settings_of
from companion.config.layouts import layout_and_wiring
from companion.contract.errors import CompanionError
from companion.contract.inputs import Pressed
from companion.contract.names import Button
from companion.daemon import Daemon, now_ms
from companion.devices.buttons import open_buttons
from companion.devices.buzzer import open_buzzer
from companion.devices.checkup import Devices, serving_checkups
from companion.devices.oled import open_oled
from companion.devices.pad import open_pad
from companion.devices.speaker import open_speaker
from companion.devices.systemd import Watchdog, today
from companion.engine.referee.record import Record
from companion.modes.mode import DeviceConfig
from companion.station import Snapshot, Station, painter_for, words_for
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.web.network import LOOPBACK, Lan, OwnerNetwork, TeacherNetwork, hotspot_address, installed_hotspot
from companion.web.server import make_room_for_pages, serving_pages
from companion.web.source import Source

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_settings(parser)


def main(args: Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    make_room_for_pages()
    settings, lan = settings_of(args), Lan(hotspot=hotspot_address(os.environ))
    layout, wiring = layout_and_wiring(settings)
    config = DeviceConfig(
        fitted_boxes(settings), layout, lambda: secrets.randbits(63), lan, OwnerNetwork(lan), wiring=wiring
    )
    config = replace(config, language=settings.language, kiosk=settings.kiosk, today=today)
    config = replace(config, teacher_network=TeacherNetwork(lan), hotspot=installed_hotspot(os.environ))
    if is_flagged(args, "ports") and not wiring.hubs:
        raise CompanionError(f"The {settings.build} build has no hubs. Leave out --port, or add --build tray.")
    painter, daemon = painter_for(config), Daemon(watchdog := Watchdog(os.environ))
    source = Source(config.boxes, config.layout, Archive(settings.store), post=daemon.offer)
    with ExitStack() as stack:
        stack.enter_context(claim_readers(settings))
        with watchdog.starting_slowly():
            store = stack.enter_context(open_store(settings.store))
            store.fill_results(lambda journal: Record(config.boxes, journal).result)
        pad = stack.enter_context(open_pad(gain_db=settings.gain_db))
        oled = stack.enter_context(open_oled(settings.oled, heartbeat=watchdog.watch("OLED", lambda: None)))

        def pressed(button: Button) -> None:
            oled.wake()
            daemon.post(Pressed(button))

        stack.enter_context(open_buttons(pressed))
        buzzer = stack.enter_context(open_buzzer()) if settings.sound else None
        speaker = stack.enter_context(
            open_speaker(words_for(config.boxes), settings.speech, card=settings.speaker, volume=settings.volume)
        )

        def publish(snapshot: Snapshot) -> None:
            source.snapshot = snapshot
            oled.show(painter.in_language(snapshot.language).paint(snapshot.panel).image)
            if buzzer and snapshot.sounds:
                buzzer.play(snapshot.sounds[-1])
            speaker.follow(snapshot)

        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: daemon.stop()))
        station = Station(config, store, publish, now_ms())
        stack.enter_context(daemon.polling_pad(pad.poll))
        hubs = None
        if wiring.hubs:
            from companion.devices.hubs.ports import Hubs  # which alone needs pyserial

            hubs = stack.enter_context(closing(Hubs(wiring, settings.ports, now_ms, settings.gain_db)))
            stack.enter_context(daemon.serving_hubs(hubs))
        devices = Devices(settings.build, wiring, oled, hubs, buzzer, speaker)
        stack.enter_context(serving_checkups(locks_folder(), daemon.checkup, devices))
        if url := stack.enter_context(serving_pages(source, settings.listen, settings.page_port, lan)):
            log.info("The record is at %s", url)
            if settings.listen != LOOPBACK and lan.address() is None:
                log.warning("No phone can reach %s over IPv4 now. Seats get no links until one can.", settings.listen)
        log.info("Ready. Games and tags are kept in %s.", settings.store)
        daemon.run(station)
    return 0
