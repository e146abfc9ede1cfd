"""All the pages of a real table, as one application behind one guard."""

from starlette.applications import Starlette
from starlette.types import ASGIApp

from companion.station import words_for
from companion.web.assets import asset_routes
from companion.web.client import StationClient
from companion.web.guard import Guard, OwnNames
from companion.web.network import TEACHER_PATH
from companion.web.owner.app import OwnerRoutes
from companion.web.record.app import record_routes
from companion.web.record.page_json import RecordPage
from companion.web.seat.app import SeatRoutes
from companion.web.source import Source
from companion.web.teacher.app import TeacherRoutes
from companion.web.teacher.backups import PART_BYTES
from companion.web.teacher.client import TeacherClient


def pages_app(source: Source, address: str) -> ASGIApp:
    """Return the application for a server that listens on this address."""
    words, record = words_for(source.boxes), RecordPage(source)
    station = StationClient(words, lambda: source.snapshot, source.post)
    routes = [
        *OwnerRoutes(station, source).routes(),
        *TeacherRoutes(TeacherClient(words, source)).routes(),
        *record_routes("", lambda request: record),
        *SeatRoutes(station).routes(),
        *asset_routes(),
    ]
    return Guard(Starlette(routes=routes), OwnNames(address), {TEACHER_PATH.rstrip("/"): PART_BYTES})
