"""Turns the running daemon's report into findings, under the ids that the doctor's own checks have."""

from collections.abc import Iterator

from companion.contract.names import PAD, Place
from companion.contract.wiring import HubName, Socket
from companion.devices.checkup import DaemonReport, PartState
from companion.devices.hubs.peer import gain_refusal
from companion.workshop.doctor.findings import Finding, failed, from_error, passed, unchecked, warned
from companion.workshop.doctor.readers import all_readers_dead
from companion.workshop.trial import Flaw

_RESTART = "If it stays so, restart it (`sudo systemctl restart companion`). The game goes on where it was."
_OLED_WIRES = "Check its VCC, GND, SDA and SCL wires."
_NOT_POLLED = "The daemon did not get to it."
SILENT_DAEMON = failed("daemon", "`companion run` has the readers, but does not answer.", _RESTART)


def check_daemon(report: DaemonReport) -> Finding:
    if not report.is_running:
        return failed("daemon", "`companion run` takes no moves: it has hung, or is busy with the store.", _RESTART)
    if PartState.NOT_POLLED in (report.oled, *report.readers.values()):
        return failed("daemon", "`companion run` is not looking after all of its parts.", _RESTART)
    return passed("daemon", "`companion run` is running, and has just tried its parts.")


def check_parts(report: DaemonReport) -> Iterator[Finding]:
    if report.oled != PartState.ABSENT:
        yield _oled(report)
    elif report.plug_in is None:
        yield warned("oled", "No OLED answers, so only the page is the screen.", _OLED_WIRES)
    if report.buzzer_trouble:
        yield from_error("sound", report.buzzer_trouble)
    yield check_plug_in(report.plug_in) if report.plug_in else _reader(report, PAD)
    yield from (_hub(report, hub) for hub in report.hubs)
    yield from (_reader(report, place) for place in report.sockets)


def check_plug_in(report: dict[str, list[str]]) -> Finding:
    if not report["working"]:
        return from_error("pad", " ".join(report["troubles"]))
    cause, notes = f"Plugged in and answering: {', '.join(report['working'])}.", report["troubles"] + report["advice"]
    return warned("pad", cause, "\n".join(notes)) if notes else passed("pad", cause)


def _oled(report: DaemonReport) -> Finding:
    if report.oled == PartState.DEAD:
        return failed("oled", "The OLED does not answer on I2C.", _OLED_WIRES)
    return passed("oled", "It answers on I2C.") if report.oled == PartState.ANSWERS else unchecked("oled", _NOT_POLLED)


def _hub(report: DaemonReport, hub: HubName) -> Finding:
    check = f"hub.{hub}"
    if report.hubs[hub] == PartState.DEAD:
        remedy = f"Plug it in, with a USB cable that carries data. A new Pico needs `companion flash {hub}`."
        return failed(check, "\n".join([f"Hub {hub} gives no readings.", *report.port_troubles]), remedy)
    if report.hubs[hub] != PartState.ANSWERS:
        return unchecked(check, _NOT_POLLED)
    if _all_dead(report, hub):
        return all_readers_dead(hub)
    return warned(check, *gain_refusal(hub)) if hub in report.refusing_gain else passed(check, "It answers.")


def _all_dead(report: DaemonReport, hub: HubName) -> bool:
    states = [report.readers[place] for place, (its_hub, _) in report.sockets.items() if its_hub == hub]
    return len(states) > 1 and all(state == PartState.DEAD for state in states)


def _reader(report: DaemonReport, place: Place) -> Finding:
    check, name = "pad", "The pad"
    if place != PAD:
        socket = Socket(*report.sockets[place])
        check, name = f"reader.{place}", f"Reader {place} ({socket})"
        if report.hubs[socket.hub] == PartState.DEAD or _all_dead(report, socket.hub):
            return unchecked(check, f"Waiting for hub {socket.hub}.")
    match report.readers[place]:
        case PartState.ANSWERS:
            return passed(check, "It answers the daemon.")
        case PartState.DEAD:
            return failed(check, f"{name} does not answer on SPI.", Flaw.DEAD.value)
        case PartState.LOOSE:
            return failed(check, f"{name} answers only some polls.", Flaw.LOOSE.value)
        case PartState.GARBLED:
            return warned(check, f"{name} cannot read what lies on it.", Flaw.GARBLING.value)
    return unchecked(check, _NOT_POLLED)
