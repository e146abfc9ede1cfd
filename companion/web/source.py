"""Where the pages get what they show."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.contract.inputs import PageRequest
from companion.contract.layout import Layout
from companion.contract.teacher import TeacherRequest
from companion.engine.box import Box
from companion.station import Snapshot
from companion.store.archive import Archive


@dataclass
class Source:
    """What the daemon shares with the pages' thread."""

    boxes: Sequence[Box]
    layout: Layout
    archive: Archive
    snapshot: Snapshot | None = None  # the latest. It is immutable, so the station's thread simply replaces it
    post: Callable[[PageRequest | TeacherRequest], None] = lambda request: None  # to the station. It must not block
    now_ms: Callable[[], int] = lambda: time.monotonic_ns() // 1_000_000  # the station's clock
