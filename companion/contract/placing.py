"""Sets one drawing down on another."""

from dataclasses import replace

from companion.contract.drawing import Disc, Drawing, Ink, Label, Line, Picture, Point, Rect, Shape


def placed(drawing: Drawing, middle: Point, scale: float = 1) -> Drawing:
    def at(point: Point) -> Point:
        return middle[0] + point[0] * scale, middle[1] + point[1] * scale

    def inked(ink: Ink) -> Ink:
        return replace(ink, width_mm=ink.width_mm * scale, dash_mm=ink.dash_mm * scale)

    def moved(shape: Shape) -> Shape:
        match shape:
            case Rect(point, (width, height), ink, radius):
                return Rect(at(point), (width * scale, height * scale), inked(ink), radius * scale)
            case Disc(point, radius, ink):
                return Disc(at(point), radius * scale, inked(ink))
            case Line(points, ink):
                return Line(tuple(map(at, points)), inked(ink))
            case Label(point, text, size, colour, room):
                return Label(at(point), text, size * scale, colour, room * scale)
            case Picture(point, code, size):
                return Picture(at(point), code, size * scale)

    return tuple(map(moved, drawing))
