"""Text files, however they were saved."""

import codecs
from importlib.resources.abc import Traversable

from companion.contract.errors import CompanionError

MAX_BYTES = 16 * 1024 * 1024  # far past any pack or script, and well within a Pi's memory


def read_text(file: Traversable) -> str:
    """The file's text, with every line ending in a plain newline."""
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CompanionError(f"{file}: {error.strerror}. Check the file's name and who may read it.") from error
    if len(data) > MAX_BYTES:
        raise CompanionError(f"{file}: it is larger than {MAX_BYTES >> 20} MB. Check that it is the right file.")
    text = _decode(data)
    if "\0" in text:
        raise CompanionError(f"{file}: it is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
