"""Typed lines, for commands that must go on polling a reader while they wait for one."""

import os
import select
from contextlib import suppress
from typing import TextIO

LONGEST_LINE = 1024


class Keyboard:
    """Reads lines from a stream's descriptor, since Python's own buffer would hide them from `select`."""

    def __init__(self, stream: TextIO | None, at_end: str | None = None) -> None:
        self._at_end = at_end  # the line that is given, for ever, once the input has ended
        self._pending = b""
        self._descriptor: int | None = None
        with suppress(OSError, ValueError):
            self._descriptor = stream.fileno() if stream else None

    def line(self, wait_s: float | None = None) -> str | None:
        """Return the next line, or None if no whole one comes in time."""
        line = self._typed(wait_s)
        return self._at_end if line is None and self._descriptor is None else line

    def discard(self) -> None:
        """Drop the lines that have been typed so far."""
        while self._typed(0) is not None:
            pass

    def _typed(self, wait_s: float | None) -> str | None:
        while b"\n" not in self._pending and self._descriptor is not None:
            if select.select([self._descriptor], [], [], wait_s)[0]:
                self._read(self._descriptor)
            if wait_s is not None:
                break
        if b"\n" not in self._pending:
            return None
        line, _, self._pending = self._pending.partition(b"\n")
        return line.decode(errors="replace")

    def _read(self, descriptor: int) -> None:
        try:
            data = os.read(descriptor, LONGEST_LINE)
        except OSError:  # the terminal has hung up
            data = b""
        if not data:
            self._descriptor = None
            data = b"\n" if self._pending else b""
        self._pending = self._pending[-LONGEST_LINE:] + data
