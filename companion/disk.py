"""Writes files so that a power cut or a full disk leaves the old one or the new, and never half of one."""

import os
from contextlib import suppress
from pathlib import Path


def write_whole(file: Path, data: bytes, mode: int | None = None) -> None:
    """Replace a file with one that is already whole and on the disk. With no `mode`, the umask decides."""
    draft = file.with_name(f".{file.name}-draft")
    try:
        draft.unlink(missing_ok=True)  # a power cut may have left one
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            if mode is not None:
                os.fchmod(stream.fileno(), mode)
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        with suppress(OSError):
            draft.unlink()


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
