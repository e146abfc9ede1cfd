"""Runs a function in a short-lived child process, so that the memory it needs is given back.

The libraries that read users' files would take the daemon past its 60 MB for good, and a workbook or a picture can ask
them for more memory than there is, which ends the process that they are in.
"""

import faulthandler
import os
import pickle
import re
import resource
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

from companion.contract.errors import CompanionError

Result = TypeVar("Result")


class TooHeavyError(CompanionError):
    """The child ran out of memory or time."""


def isolated(work: Callable[[], Result], *, most_bytes: int | None = None, most_s: int = 0) -> Result:
    """Return what `work` returns, or raise what it raises. On Linux it may take `most_bytes`, if that much is free."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.close(reading)
        _run(work, writing, most_bytes, most_s)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe:
            answer = pipe.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        _, status = os.waitpid(child, 0)
    if status != 0:
        raise TooHeavyError("Reading a file took too much memory or time. Close other programs, and try again.")
    result: Result
    result, error = pickle.loads(answer)
    if error:
        raise error
    return result


def _run(work: Callable[[], object], pipe: int, most_bytes: int | None, most_s: int) -> NoReturn:
    """Do the work in the child, send back its result or its error, and exit."""
    try:
        faulthandler.disable()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a library's last words are no use to an owner
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(most_s)
        if most_bytes:
            _limit_memory(most_bytes)
        try:
            answer = pickle.dumps((work(), None))
        except MemoryError:
            raise
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps((None, error))
        with os.fdopen(pipe, "wb") as stream:
            stream.write(answer)
        os._exit(0)
    finally:
        os._exit(1)


def _limit_memory(most_bytes: int) -> None:
    with suppress(OSError, ValueError):  # there is no /proc, or a lower limit is set already
        sizes = Path("/proc/self/status").read_bytes() + Path("/proc/meminfo").read_bytes()
        used, free = (1024 * int(kb) for kb in re.findall(rb"(?:VmData|MemAvailable):\s*(\d+)", sizes))
        resource.setrlimit(resource.RLIMIT_DATA, (used + min(most_bytes, free),) * 2)
