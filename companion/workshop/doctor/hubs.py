"""What is wrong with a hub, from what was met on the serial ports."""

from collections.abc import Collection, Iterator, Sequence

from companion.contract.wiring import HubName
from companion.devices.hubs.peer import gain_refusal
from companion.devices.hubs.probe import Met, Probe
from companion.workshop.doctor.findings import Finding, failed, passed, warned
from nfchub.protocol import VERSION

_POWER = "Try another USB cable and a powered USB hub, and check that its readers have a regulator of their own."


def check_hubs(probe: Probe, hubs: Sequence[HubName], lifeless: Collection[HubName]) -> Iterator[Finding]:
    """After the readers have been tried, so that a hub which gave way under that is known."""
    for hub in hubs:
        check = f"hub.{hub}"
        if probe.restarts[hub]:
            yield failed(check, f"Hub {hub} restarted while it was being checked.", _POWER)
        elif hub not in probe.hubs and probe.silences[hub]:
            yield failed(check, f"Hub {hub} stopped answering while it was being checked.", _POWER)
        elif hub not in probe.hubs:
            yield failed(check, *absence(hub, probe.met.values(), hubs))
        elif hub in lifeless:
            yield lifeless_hub(hub)
        elif probe.silences[hub]:
            yield warned(check, f"Hub {hub} left {probe.silences[hub]} of its polls unanswered.", _POWER)
        elif hub in probe.refusing_gain:
            yield warned(check, *gain_refusal(hub))
        else:
            yield passed(check, f"On {next(met.path for met in probe.met.values() if met.name == hub)}.")
    if len(probe.hubs) == len(hubs) and (strays := [met for met in probe.met.values() if met.name not in hubs]):
        yield warned("usb", " ".join(map(_described, strays)), "Unplug what is no hub, or name the hubs with --port.")


def lifeless_hub(hub: HubName) -> Finding:
    remedy = "Check what they share: the regulator, the multiplexer, and the SCK, MOSI, MISO and RST wires."
    return failed(f"hub.{hub}", f"Hub {hub} answers, but none of its readers does.", remedy)


def absence(hub: HubName, ports: Collection[Met], hubs: Collection[HubName]) -> tuple[str, str]:
    """The cause and the remedy, for a hub that cannot be used."""
    names = [met.name for met in ports]
    if len(twins := [met.path for met in ports if met.name == hub]) > 1:
        return f"The hubs on {' and '.join(twins)} are both called {hub}.", "Rename one with `companion flash`."
    suspects = [met for met in ports if met.name not in hubs or names.count(met.name) > 1]
    cause = " ".join([f"Hub {hub} is missing.", *map(_described, suspects)])
    if refusal := next((met.refusal for met in suspects if met.refusal), None):
        return cause, refusal.partition(". ")[2]
    if suspects:
        port = suspects[0].path if len(suspects) == 1 else "PORT"
        return cause, f"If that is the one, run `companion flash {hub} --port {port}`."
    return cause, f"Plug it in, with a USB cable that carries data. A new Pico needs `companion flash {hub}`."


def _described(met: Met) -> str:
    if met.refusal:
        return f"{met.path} will not open: {met.refusal.partition('. ')[0]}."
    if met.version is not None:
        return f"The hub on {met.path} speaks protocol {met.version}, not {VERSION}."
    if met.name:
        return f"The hub on {met.path} is called {met.name}."
    return f"The device on {met.path} does not answer as a hub."
