"""Makes the layout and wiring that the settings describe: ours, or one with an owner's own measurements."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.config.builds import gap_mm, layout_file, load_layout, wire
from companion.config.calibrated import calibrated
from companion.config.settings import MAX_MM, Settings, UnfitError, distance_mm
from companion.contract.errors import CompanionError
from companion.contract.layout import Layout, Spot
from companion.contract.names import PAD, Place
from companion.contract.wiring import HubName, Wiring
from companion.packs.typed_toml import Assignment, Mistakes, assignments, folded, nearest, number_in, shown
from nfchub.protocol import PORTS, is_name

CLOSEST_MM = 20  # less than any card is wide; it catches a file in centimetres or inches, too
_PARTS = ("slots", "neighbour_mm", "builds", "hubs", "places")


@dataclass
class _Plan:
    """A layout file's contents. They begin as ours, and an owner's file changes them."""

    spots: dict[Place, Spot]
    hubs: Mapping[HubName, list[Place]]
    neighbour_mm: float
    lines: dict[Place, int] = field(default_factory=dict)  # of the places that the owner's file gives


def layout_and_wiring(settings: Settings, *, learnt: bool = True) -> tuple[Layout, Wiring]:
    """Return the layout and its wiring. Without `learnt`, what `companion calibrate` found is ignored."""
    layout, ours = load_layout(settings.build), layout_file()
    plan = _Plan(dict(layout.spots), ours["hubs"], ours["neighbour_mm"])
    if settings.layout:
        _read_file(settings.layout, layout, plan)
    neighbour_mm = plan.neighbour_mm if settings.neighbour_mm is None else settings.neighbour_mm
    _check_pad_is_clear(layout, plan, neighbour_mm, settings.layout)
    layout = replace(layout, spots=plan.spots)
    wiring = wire(layout, plan.hubs, neighbour_mm)
    return layout, calibrated(layout, wiring, settings.store) if learnt and wiring.sockets else wiring


def _read_file(file: Path, layout: Layout, plan: _Plan) -> None:
    """Read an owner's layout file into the plan. What the file leaves out stays as it is in ours."""
    mistakes = Mistakes(file)
    hubs: dict[HubName, list[Place]] = {}
    for found in assignments(mistakes):
        try:
            match found.section, found.key:
                case "places", _:
                    place, (x, y) = _place(found.key, plan), _point(found.value)
                    plan.spots[place], plan.lines[place] = replace(plan.spots[place], x_mm=x, y_mm=y), found.line
                case "hubs", _:
                    _read_hub(found, plan, hubs, mistakes)
                case "", "neighbour_mm":
                    plan.neighbour_mm = distance_mm(found.value)
                case ("", "slots") | ("builds", _):
                    _check_unchanged(found)
                case _:
                    word = found.section or found.key
                    raise UnfitError(f"a layout has no {shown(word)}. {nearest(word, _PARTS)}")
        except UnfitError as error:
            mistakes.add(found.line, str(error))
    plan.hubs = hubs or plan.hubs
    if unwired := sorted(layout.wired - {PAD} - {place for places in plan.hubs.values() for place in places}):
        mistakes.add(0, f"no hub has {', '.join(unwired)}. List every reader of the build under [hubs].")
    for place, line in plan.lines.items():
        other = min(plan.spots.keys() - {place}, key=lambda other: (gap_mm(plan.spots, place, other), other))
        if gap_mm(plan.spots, place, other) < CLOSEST_MM and plan.lines.get(other, 0) <= line:
            mistakes.add(line, f"{place} is within {CLOSEST_MM} mm of {other}. Measure it again, in millimetres.")
    mistakes.raise_any()


def _place(name: object, plan: _Plan) -> Place:
    place = folded(str(name)).replace("_", "-")
    if place not in plan.spots:
        raise UnfitError(f"there is no place called {shown(place)}. {nearest(place, plan.spots)}")
    return place


def _point(value: object) -> tuple[int, int]:
    match [number_in(one) for one in value] if isinstance(value, list) else None:
        case [float(x), float(y)] if max(abs(x), abs(y)) <= MAX_MM:
            return round(x), round(y)
    raise UnfitError(f"{shown(value)} is not a position. Write [x, y], each within {MAX_MM} mm of the board's middle.")


def _read_hub(found: Assignment, plan: _Plan, hubs: dict[HubName, list[Place]], mistakes: Mistakes) -> None:
    if not is_name(found.key.replace("_", "-")):
        mistakes.add(found.line, f"a hub cannot be called {shown(found.key)}. Use a few letters or digits, as in 1.")
    if not isinstance(found.value, list):
        raise UnfitError(f'hub {found.key} has no list of readers. Write one, as in ["green-1", "green-2"].')
    if len(found.value) > PORTS:
        mistakes.add(found.line, f"hub {found.key} has {len(found.value)} readers. Give it {PORTS} at most.")
    ports = hubs[found.key.replace("_", "-")] = []
    for name in found.value:
        try:
            place = "" if name == "" else _place(name, plan)  # a port with nothing on it
        except UnfitError as error:
            mistakes.add(found.line, str(error))
            continue
        if place == PAD:
            mistakes.add(found.line, "the pad is wired to the Pi, not to a hub. Remove it from this list.")
        elif place and any(place in places for places in hubs.values()):
            mistakes.add(found.line, f"{place} is on two ports. List it once.")
        ports.append(place)


def _check_unchanged(found: Assignment) -> None:
    ours = layout_file()["builds"].get(found.key) if found.section else layout_file()["slots"]
    if ours is None:
        raise UnfitError(f"there is no build called {shown(found.key)}. {nearest(found.key, layout_file()['builds'])}")
    if not isinstance(found.value, list) or {folded(str(kind)) for kind in found.value} != set(ours):
        raise UnfitError(f"{found.key} cannot be changed, since the games depend on it. Remove this line.")


def _check_pad_is_clear(layout: Layout, plan: _Plan, neighbour_mm: float, file: Path | None) -> None:
    nearest_mm, place = min(
        ((gap_mm(plan.spots, PAD, place), place) for place in layout.wired - {PAD}), default=(0, None)
    )
    if place and nearest_mm <= neighbour_mm:
        raise CompanionError(
            f"The pad is {nearest_mm:.0f} mm from {place}, and neighbour_mm is {neighbour_mm:g}. "
            f"Lower that, or move the pad away and give its position in {file or 'a layout file of your own'}."
        )
