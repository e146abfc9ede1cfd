"""Downloads, uploads and restores backups. One is uploaded in parts, so that every request is small and quick."""

import asyncio
import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from companion.contract.inputs import Tick
from companion.contract.teacher import Erase, Job, Restore
from companion.modes.mode import DeviceConfig
from companion.station import Snapshot, Station, painter_for
from companion.store import backup
from companion.store.backup import Losses
from companion.store.database import Store
from companion.web.guard import read_body, read_object
from companion.web.network import new_token
from companion.web.pages import RefusalError
from companion.web.teacher.client import TeacherClient, refusal, word

log = logging.getLogger(__name__)

PART_BYTES = 96 * 1024  # with its headers, under what a connection may send unanswered
MEGABYTE = 1_000_000
ROOM = 4  # times its size: as it came, as it is checked, in the store's log, and in the store


class Approver(Protocol):
    async def require(self, request: Request, job: Job) -> None:
        """Return once somebody at the table has approved the job, or raise RefusalError."""


@dataclass
class _Upload:
    id: str  # known only to the browser that began it, so that no other can add to it or pass its own off as it
    size: int
    is_previewed: bool = False


class Backups:
    """The handlers for backups, and the one upload that is under way."""

    def __init__(self, station: TeacherClient, approvals: Approver) -> None:
        self._station, self._approvals, self._store = station, approvals, station.source.archive.path
        self._upload_path = backup.upload_path(self._store)
        self._upload: _Upload | None = None
        self._lock = asyncio.Lock()  # there is one file of each kind

    def kept(self) -> list[dict[str, str]]:
        """Return the copies that restores have kept, the latest first."""
        copies, say = backup.kept_copies(self._store), self._station.words.say
        return [
            {"id": file.name, "name": say(word("kept-last" if file == copies[-1] else "kept", number=number))}
            for number, file in reversed(list(enumerate(copies, 1)))
        ]

    async def backup(self, request: Request) -> Response:
        """Download a backup, once the card has approved."""
        await self._approvals.require(request, Job.BACKUP)
        async with self._lock:
            file, size = await asyncio.to_thread(backup.open_backup, self._store)
        view = self._station.snapshot and self._station.snapshot.private.teacher
        name = f"companion-backup-day-{view.day.number}.db" if view else "companion-backup.db"
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(size)}
        return StreamingResponse(_parts(file), headers=headers, media_type="application/octet-stream")

    async def upload(self, request: Request) -> Response:
        """Take one part. The first is answered with an id, which the others and the restore must give."""
        at, size = (whole_number(request.query_params.get(name, "")) for name in ("at", "size"))
        if size > backup.MOST_BYTES:
            raise refusal(413, "backup-large", megabytes=backup.MOST_BYTES // MEGABYTE)
        part = await read_body(request, PART_BYTES)
        async with self._lock:
            upload = self._own(request.query_params.get("upload")) if at else self._begin(part, size)
            await asyncio.to_thread(self._append, part, at, upload.size)
        return JSONResponse({"upload": upload.id})

    async def preview(self, request: Request) -> Response:
        """Check an upload or a kept copy, and count what restoring it would lose."""
        sent = await read_object(request)
        async with self._lock:
            upload = None if "kept" in sent else self._own(sent.get("upload"))
            try:
                if upload and self._upload_path.stat().st_size != upload.size:
                    raise refusal(409, "backup-cut")
                losses = await asyncio.to_thread(self._check, self._upload_path if upload else self._kept(sent["kept"]))
            except RefusalError:
                self._drop(sent)
                raise
            if upload:
                upload.is_previewed = True
        return JSONResponse(asdict(losses))

    async def restore(self, request: Request) -> Response:
        """Restore an upload that has been previewed, or a kept copy, once the card has approved."""
        sent = await read_object(request)
        try:
            self._to_restore(sent)
            await self._approvals.require(request, Job.UNDO if "kept" in sent else Job.RESTORE)
            async with self._lock:
                await self._station.run(Restore(str(self._to_restore(sent))))  # another upload may have come meanwhile
        finally:
            async with self._lock:
                self._drop(sent)
        return JSONResponse({})

    async def discard(self, request: Request) -> Response:
        """Delete an upload that the teacher has decided against."""
        sent = await read_object(request)
        async with self._lock:
            self._drop(sent)
        return JSONResponse({})

    async def erase(self, everything: bool) -> None:
        async with self._lock:
            self._clear()
            await self._station.run(Erase(everything))

    def _own(self, upload_id: object) -> _Upload:
        if self._upload is None or self._upload.id != upload_id:
            raise refusal(409, "backup-replaced")
        return self._upload

    def _kept(self, name: object) -> Path:
        for file in backup.kept_copies(self._store):
            if file.name == name:
                return file
        raise refusal(404, "no-copy")

    def _to_restore(self, sent: dict[str, Any]) -> Path:
        if "kept" in sent:
            return self._kept(sent["kept"])
        if not self._own(sent.get("upload")).is_previewed:
            raise refusal(400, "malformed")
        return self._upload_path

    def _drop(self, sent: dict[str, Any]) -> None:
        if self._upload and self._upload.id == sent.get("upload"):
            self._clear()

    def _clear(self) -> None:
        self._upload = None
        backup.remove_copies(self._store)

    def _begin(self, head: bytes, size: int) -> _Upload:
        if fault := backup.fault_in(head):
            raise refusal(400, f"backup-{fault}")
        self._clear()
        if shutil.disk_usage(self._store.parent).free < ROOM * size + self._store.stat().st_size:  # for the kept copy
            raise refusal(507, "unsaved")
        self._upload = _Upload(new_token(), size)
        return self._upload

    def _append(self, part: bytes, at: int, size: int) -> None:
        with self._upload_path.open("ab") as file:
            if file.tell() != at or at + len(part) > size:
                raise refusal(409, "backup-cut")
            file.write(part)

    def _check(self, file: Path) -> Losses:
        """Count the losses, and try a spare station on a copy: a backup that crashes one would at every start."""
        source = self._station.source
        config, shown = DeviceConfig(source.boxes, source.layout, lambda: 0, kiosk=True), list[Snapshot]()
        with _refusing_damage():
            copy = backup.read_backup(file)
        with closing(Store(copy.database, file)) as store:
            losses = backup.losses(self._store, copy)  # outside the guard, or a full disk would be called damage
            with _refusing_damage():
                station = Station(config, store, shown.append, 0)
                station.handle(Tick(), station.next_deadline_ms() or 0)
                painter_for(config).paint(shown[-1].panel)
        return losses


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # whatever the file provokes
        log.warning("A backup was refused, and nothing was changed: %.200a", error)
        raise refusal(400, "backup-damaged") from error


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise refusal(400, "malformed")
    return int(text)


def _parts(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(PART_BYTES), b"")
