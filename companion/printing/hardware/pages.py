"""Makes a build's page from the words in pad.md and tray.md beside this file, and tables of parts, pins and power."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template

from companion.contract.names import PAD
from companion.printing.hardware import parts, wires
from companion.printing.hardware.tray_plan import LONGEST_RUN_MM, Tray


def pad_page() -> str:
    load_ma = sum(parts.PAD_LOADS.values())
    return _filled(
        "pad.md",
        parts=_parts(parts.pad_parts()),
        pins=_table(
            ("part", "its pin", "Pi header pin", "which is"),
            ((wire.part, wire.pin, wire.header_pin, wire.function) for wire in wires.pad_wires()),
        ),
        usb_ma=parts.USB_PORT_MA,
        loads=_table(("on the Pi's 3.3 V pins", "mA at most"), [*parts.PAD_LOADS.items(), ("**In all**", load_ma)]),
        supplies=_table(
            ("Pi", "typical mA", "with the parts", "supply to buy"),
            ((pi.name, pi.typical_ma, pi.typical_ma + load_ma, f"{pi.supply_a:g} A") for pi in parts.PIS),
        ),
    )


def tray_page(tray: Tray) -> str:
    counts = {hub: len(tray.ports(hub)) for hub in tray.hubs}
    usb_ma = sum(map(parts.usb_ma, counts.values()))
    first_hub = next(iter(tray.hubs))
    first_port, first_place = next(iter(tray.ports(first_hub).items()))
    tracked = any(place.startswith("track-") for place in tray.readers)
    return _filled(
        "tray.md",
        build=tray.build,
        readers=len(tray.readers.keys() - {PAD}),
        hubs=len(tray.hubs),
        purpose=(
            "The companion then knows where every card lies, and follows the pawns."
            if tracked
            else "The companion then knows where every card lies. To add the track later, cut the template of "
            "`tray+track` now."
        ),
        warnings="".join(f"\n**Warning:** {warning}\n" for warning in tray.warnings),
        parts=_parts(parts.tray_parts(tray)),
        shared=_shared(),
        ports=_ports(tray),
        longest_cm=LONGEST_RUN_MM // 10,
        idle_ma=parts.READER_IDLE_MA,
        field_ma=parts.FIELD_MA,
        pico_ma=parts.PICO_MA,
        port_ma=parts.USB_PORT_MA,
        power=_table(
            ("hub", "readers", "mA from its regulator", "mA from USB"),
            [
                *((hub, count, parts.regulator_ma(count), parts.usb_ma(count)) for hub, count in counts.items()),
                ("**In all**", sum(counts.values()), "", usb_ma),
            ],
        ),
        supply_a=f"{parts.supply_a(usb_ma):g}",
        first_hub=first_hub,
        first_port=first_port,
        first_place=first_place,
    )


def _filled(name: str, **values: object) -> str:
    return Template((files("companion.printing.hardware") / name).read_text(encoding="utf-8")).substitute(values)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    first, *rest = ("| " + " | ".join(map(str, row)) + " |" for row in (heads, *rows))
    return "\n".join([first, "|" + "---|" * len(heads), *rest])


def _parts(wanted: Sequence[parts.Part]) -> str:
    total = ("**In all**", "", f"**about {round(sum(part.dollars for part in wanted), -1)}**", "")
    rows = [(part.name, part.count, part.dollars, part.note) for part in wanted]
    return _table(("part", "quantity", "rough price for all", "note"), [*rows, total])


def _shared() -> str:
    goals = {gp: f"every reader's {pin}" for pin, gp in wires.to_every_reader().items()}
    goals |= {gp: f"the multiplexer's {pin}" for pin, gp in wires.to_the_multiplexer().items()}
    return _table(
        ("Pico pin", "which is", "goes to"),
        [
            *((wires.pico_pin(gp), f"GP{gp}", goal) for gp, goal in sorted(goals.items())),
            (wires.PICO_GROUND, "GND", "GND of the regulator, the multiplexer and every reader; the multiplexer's EN"),
            (wires.PICO_VBUS, "VBUS", "the regulator's IN, and nothing else"),
        ],
    )


def _ports(tray: Tray) -> str:
    ports = {hub: tray.ports(hub) for hub in tray.hubs}

    def row(port: int) -> tuple[object, ...]:
        places, gp = (on_hub.get(port) for on_hub in ports.values()), wires.select_of(port)
        cells = (f"{place}, {tray.readers[place].run_mm // 10} cm" if place else "" for place in places)
        return port, wires.pico_pin(gp), f"GP{gp}", wires.channel_of(port), *cells

    heads = ("port", "SDA: Pico pin", "which is", "MISO: channel", *(f"hub {hub}" for hub in ports))
    return _table(heads, map(row, sorted({port for on_hub in ports.values() for port in on_hub})))
