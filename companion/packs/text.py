"""Reads a user's text file, in whichever encoding it was saved. Our own files are UTF-8, and do not come here."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib.resources.abc import Traversable

from companion.contract.pack import Problem, ProblemsError

MEGABYTE = 1024 * 1024
MAX_BYTES = 16 * MEGABYTE  # far past any pack or script, and well within a Pi's memory
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
CODE_PAGES = {
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "cp1253": "Windows-1253",
    "mac-roman": "Mac Roman",
}
MOST_WORDS_SHOWN = 20
SAVE_AGAIN = "Save it again in UTF-8 (in a spreadsheet, as CSV UTF-8)."
DOS_END = "\x1a"


@dataclass(frozen=True)
class Text:
    content: str  # every line ends in a plain newline
    code_page: str | None = None  # its name, if the file was not Unicode


def read_bytes(file: Traversable, most_bytes: int = MAX_BYTES) -> bytes:
    """Return a file's bytes, or refuse it if it is too large or cannot be read."""
    try:
        with file.open("rb") as stream:
            data = stream.read(most_bytes + 1)
    except OSError as error:
        raise refusal(file, f"{error.strerror}. Check the file's name and who may read it.") from error
    if len(data) > most_bytes:
        raise too_large(file, most_bytes)
    return data


def read_text(file: Traversable, most_bytes: int = MAX_BYTES) -> str:
    """Return the file's text, with every line ending in a plain newline."""
    return decode(file, read_bytes(file, most_bytes)).content


def decode(file: Traversable, data: bytes, code_pages: Collection[str] = CODE_PAGES) -> Text:
    """Turn the file's bytes into text. chardet keeps 30 MB for good, so the daemon calls this in `isolated`."""
    import chardet

    encoding = chardet.detect(
        data.rstrip(DOS_END.encode()),
        include_encodings=[*UNICODE, *code_pages],
        max_bytes=MAX_BYTES,
        compat_names=False,
    )["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise refusal(file, "it is not a text file. Save it as plain text, in UTF-8.")
    text = re.sub("\r{1,2}\n|\r", "\n", text)  # a file that was converted twice has two returns
    return Text(text.lstrip("\ufeff").rstrip(DOS_END), CODE_PAGES.get(encoding))


def check_letters(file: Traversable, text: str) -> None:
    """Refuse text in which an earlier conversion has replaced letters that it could not read."""
    if (at := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise refusal(file, f"line {line} has lost letters to a wrong encoding. Type them again. {SAVE_AGAIN}")


def accent_warning(file: str, code_page: str | None, values: Iterable[str]) -> Iterator[Problem]:
    """Warn of the accented words of a file that was not Unicode. A few accents can pass for another code page's."""
    words = list(dict.fromkeys(word[:40] for value in values for word in value.split() if not word.isascii()))
    if code_page and words:
        more = f" and {len(words) - MOST_WORDS_SHOWN} more" if len(words) > MOST_WORDS_SHOWN else ""
        cause = f"it is not Unicode, and was read as {code_page}: {' '.join(words[:MOST_WORDS_SHOWN])}{more}"
        yield Problem(file, None, f"{cause}. Check those words. {SAVE_AGAIN}", warning=True)


def too_large(file: Traversable, most_bytes: int) -> ProblemsError:
    return refusal(file, f"it is larger than {most_bytes // MEGABYTE} MB. Check that it is the right file.")


def refusal(file: Traversable, text: str) -> ProblemsError:
    """Return the error for a file that cannot be used at all."""
    return ProblemsError(Problem(str(file), None, text))
