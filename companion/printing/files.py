"""Puts finished PDFs in a folder: whole or not at all, and never over somebody's own file."""

import os
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from companion.contract.errors import CompanionError

# Each PDF holds a digest of itself. One that has been annotated since is its owner's work, and no longer ours.
BLANK_SEAL = "companion-" + "0" * 32
_SEAL = re.compile(rb"companion-[0-9a-f]{32}")
LARGEST_BYTES = 200_000_000


def sealed(pdf: bytes) -> bytes:
    """Return a file with its own digest in place of `BLANK_SEAL`."""
    blank = _SEAL.sub(BLANK_SEAL.encode(), pdf)
    return _SEAL.sub(b"companion-" + sha256(blank).hexdigest()[:32].encode(), blank)


def save(folder: Path, pdfs: Mapping[str, bytes], *, force: bool = False) -> None:
    """Write files in a folder. None is replaced until all the new ones are on the disk."""
    drafts: dict[Path, Path] = {}
    try:
        _check_free([folder / name for name in pdfs], force)
        folder.mkdir(parents=True, exist_ok=True)
        for name, pdf in pdfs.items():
            with (draft := folder / f".{name}.{os.urandom(4).hex()}.part").open("xb") as stream:
                drafts[draft] = folder / name
                stream.write(pdf)
                stream.flush()
                os.fsync(stream.fileno())
        for draft, file in drafts.items():
            draft.replace(file)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise CompanionError(f"Cannot write in {folder}: {cause}. Name another folder with --out.") from error
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _check_free(files: list[Path], force: bool) -> None:
    if folders := [file for file in files if file.is_dir()]:
        raise CompanionError(f"{folders[0]} is a folder. Move it, or name another folder with --out.")
    if not force and (foreign := [file for file in files if os.path.lexists(file) and not _is_ours(file)]):
        raise CompanionError(
            f"Nothing was written, since this command did not make {', '.join(map(str, foreign))} as it now is. "
            "Move that away, name another folder with --out, or replace it with --force."
        )


def _is_ours(file: Path) -> bool:
    """Return whether this program wrote a file, and nobody has changed it since."""
    if file.is_symlink() or not file.is_file() or file.stat().st_size > LARGEST_BYTES:
        return False
    pdf = file.read_bytes()
    return _SEAL.search(pdf) is not None and sealed(pdf) == pdf
