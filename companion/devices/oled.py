"""The 128x64 OLED on I2C. A whole frame takes 23 to 93 ms, so only changes are sent, from a thread of their own."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from PIL.Image import Image, Transpose

from companion.contract.errors import CompanionError
from companion.devices import diagnosis
from companion.devices.threads import background

log = logging.getLogger(__name__)

CONTROLLERS = ("ssd1306", "sh1106", "ssd1309")
SIZE = (128, 64)
ADDRESSES = (0x3C, 0x3D)  # a resistor on the module picks one
BLANK_AFTER_S = 600  # longer than any pause in a game, and far too short to burn a picture in
# A panel plugged back in accepts frames but stays dark, so its absence has to be noticed even between frames.
CHECK_EVERY_S = 0.5

_PAGES = SIZE[1] // 8
_WINDOW_COST = 18  # opening one takes about as long as sending this many bytes
_NO_OPERATION = 0xE3  # on all three controllers
_COLUMN_RANGE, _PAGE_RANGE = 0x21, 0x22  # on the SSD1306 and SSD1309
_SET_PAGE, _SET_LOW_COLUMN, _SET_HIGH_COLUMN = 0xB0, 0x00, 0x10  # on the SH1106
_SH1106_MARGIN = 2  # it has 132 columns, and the glass shows the middle ones
_NO_ANSWER = "The OLED does not answer at I2C address 0x3C or 0x3D. Check its VCC, GND, SDA and SCL wires."
_NEVER_ANSWERED = (
    f"{_NO_ANSWER} If they are right, try another module, with four pins: some cheap ones never acknowledge on I2C, "
    "so a Pi cannot drive them, and one with seven pins needs a reset line."
)


class Oled:
    """The display, as any thread may use it. It goes blank when idle."""

    def __init__(self, now_s: Callable[[], float]) -> None:
        self.heartbeat: Callable[[], None] = lambda: None  # its thread calls this each time round
        self.checks = 0  # how often the panel has been tried
        self.answers = True  # at the latest of them
        self.has_answered = True  # at any
        self._now_s = now_s
        self._lock = threading.Lock()
        self._woken = threading.Event()
        self._frame: Image | None = None
        self._active_s = now_s()
        self._closing = False

    def show(self, image: Image) -> None:
        """Queue a frame without waiting. Of those that come while one is being sent, only the newest is shown."""
        if (image.mode, image.size) != ("1", SIZE):
            raise ValueError(f"The OLED takes mode 1 at {SIZE}, not mode {image.mode} at {image.size}.")
        with self._lock:
            if self._frame is not None and image.tobytes() == self._frame.tobytes():
                return
            self._frame = image.copy()
        self.wake()

    def wake(self) -> None:
        """Light the panel if it has gone blank, and start its idle time again."""
        self._active_s = self._now_s()
        self._woken.set()

    def _close(self) -> None:
        self._closing = True
        self._woken.set()

    def _run(self, panel: "_Panel") -> None:
        while not self._closing:
            self.heartbeat()
            panel.refresh(self._frame, lit=self._now_s() - self._active_s < BLANK_AFTER_S)
            self.answers = panel.answers
            self.has_answered |= panel.answers
            self.checks += 1
            self._woken.wait(CHECK_EVERY_S)
            self._woken.clear()


@contextmanager
def open_oled(
    controller: str,
    now_s: Callable[[], float] = time.monotonic,
    may_come_later: bool = False,
) -> Iterator[Oled]:
    """Yield the OLED. One that `may_come_later` needs only its bus."""
    if controller not in CONTROLLERS:
        raise CompanionError(f"Unknown OLED controller {controller!r}. Choose one of {', '.join(CONTROLLERS)}.")
    with ExitStack() as stack:
        panel = _open_panel(controller, stack, may_come_later)
        oled = Oled(now_s)
        oled.answers = oled.has_answered = panel.answers
        stack.enter_context(background("oled", lambda: oled._run(panel), oled._close))
        yield oled


def frame_times_ms(controller: str, frames: Iterable[Image]) -> list[float]:
    """Return how long each frame takes to send. The OLED must not be open."""
    with ExitStack() as stack:
        panel, times_ms = _open_panel(controller, stack), []
        for frame in frames:
            start_ns = time.monotonic_ns()
            panel.refresh(frame, lit=True)
            times_ms.append((time.monotonic_ns() - start_ns) / 1e6)
            if not panel.answers:
                raise CompanionError(_NO_ANSWER)
        return times_ms


class _Window(NamedTuple):
    """A rectangle of the controller's memory. A page is a band of eight rows."""

    pages: range
    columns: range

    @property
    def size(self) -> int:
        return len(self.pages) * len(self.columns)


def send_changes(link: Any, controller: str, shown: Image | None, frame: Image) -> None:
    """Send the parts of `frame` that differ from `shown`, or all of it. `link` has luma's `command` and `data`."""
    after = _pages(frame)
    windows = _changed(_pages(shown) if shown else None, after)
    for pages, columns in windows if controller == "sh1106" else _joined(windows):
        if controller == "sh1106":  # which takes one page at a time
            start = columns[0] + _SH1106_MARGIN
            link.command(_SET_PAGE | pages[0], _SET_LOW_COLUMN | start & 0x0F, _SET_HIGH_COLUMN | start >> 4)
        else:
            link.command(_COLUMN_RANGE, columns[0], columns[-1], _PAGE_RANGE, pages[0], pages[-1])
        link.data([after[page][x] for page in pages for x in columns])


def _changed(before: list[bytes] | None, after: list[bytes]) -> Iterator[_Window]:
    """Yield a window for each page that differs, from its first changed column to its last."""
    for page, columns in enumerate(after):
        if changed := [x for x, column in enumerate(columns) if not before or column != before[page][x]]:
            yield _Window(range(page, page + 1), range(changed[0], changed[-1] + 1))


def _joined(windows: Iterable[_Window]) -> list[_Window]:
    """Join each window to the one above, where one is quicker to send than two."""
    joined: list[_Window] = []
    for window in windows:
        if joined:
            above = joined[-1]
            columns = range(min(above.columns[0], window.columns[0]), max(above.columns.stop, window.columns.stop))
            both = _Window(range(above.pages[0], window.pages.stop), columns)
            if both.size <= above.size + window.size + _WINDOW_COST:
                joined[-1] = both
                continue
        joined.append(window)
    return joined


def _pages(frame: Image) -> list[bytes]:
    """Return the frame as the controllers keep it: a byte for each column of a page, with the top row in bit 0."""
    turned = frame.transpose(Transpose.ROTATE_270).tobytes()
    return [turned[_PAGES - 1 - page :: _PAGES] for page in range(_PAGES)]


class _Panel:
    """The OLED module on the bus, and what it shows. Only one thread may use it at a time."""

    def __init__(self, controller: str, driver: Any, links: list[Any], bus_errors: tuple[type[Exception], ...]) -> None:
        self._controller = controller
        self._driver = driver
        self._links = links
        self._bus_errors = bus_errors
        self._device: Any = None
        self._shown: Image | None = None
        self._lit = False

    @property
    def answers(self) -> bool:
        return self._device is not None

    def connect(self) -> bool:
        for link in self._links:
            with suppress(*self._bus_errors):
                # Ask first: luma keeps every device that it begins to build until the process ends.
                link.command(_NO_OPERATION)
                self._device = self._driver(link, *SIZE)
                self._device.persist = True  # or luma's exit hook would draw on a bus that we have closed
                self._shown, self._lit = None, True
                return True
        return False

    def refresh(self, frame: Image | None, lit: bool) -> None:
        """Bring the panel up to date, and connect to it again if it has been unplugged."""
        if self._device is None:
            if not self.connect():
                return
            log.warning("The OLED answers again.")
        try:
            self._update(frame, lit)
        except self._bus_errors:
            self._device = None
            log.warning(_NO_ANSWER)

    def switch_off(self) -> None:
        if self._device is not None:
            with suppress(*self._bus_errors):
                self._device.hide()

    def _update(self, frame: Image | None, lit: bool) -> None:
        if frame is None or frame is self._shown:
            self._device.command(_NO_OPERATION)
        else:
            send_changes(self._device, self._controller, self._shown, frame)
            self._shown = frame
        if lit and not self._lit:
            self._device.show()
        elif self._lit and not lit:
            self._device.hide()
        self._lit = lit


def _open_panel(controller: str, stack: ExitStack, may_come_later: bool = False) -> _Panel:
    try:
        from luma.core.error import DeviceNotFoundError
        from luma.oled import device as drivers

        links = [_open_link(address, stack) for address in ADDRESSES]
    except ImportError as error:
        why = f"a library is not installed ({diagnosis.one_line(error)}). Run `pip install luma.oled`."
        raise diagnosis.cannot_open("OLED", why) from None
    panel = _Panel(controller, getattr(drivers, controller), links, (OSError, DeviceNotFoundError))
    if not (panel.connect() or may_come_later):
        raise CompanionError(_NEVER_ANSWERED)
    stack.callback(panel.switch_off)
    return panel


def _open_link(address: int, stack: ExitStack) -> Any:
    from luma.core.error import DeviceNotFoundError, DevicePermissionError
    from luma.core.interface.serial import i2c

    try:
        link = i2c(port=1, address=address)
    except DeviceNotFoundError:
        why = diagnosis.switched_off("I2C")
    except DevicePermissionError:
        why = diagnosis.no_permission("i2c")
    except OSError as error:
        why = f"the I2C bus failed ({diagnosis.one_line(error)}). Stop any other program that uses it, or reboot."
    else:
        stack.callback(link.cleanup)
        return link
    raise diagnosis.cannot_open("OLED", why)
