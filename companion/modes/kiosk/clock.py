"""The date, for as long before and after a clock's reading as that reading makes it certain."""

import re

HOUR_MS = 3_600_000
# A time of day settles the date only between these hours, since summer time may add an hour or take one away.
EARLIEST_MS, LATEST_MS = HOUR_MS, 23 * HOUR_MS
LOCAL_TIME = re.compile(r"([0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01]))(?:T([01][0-9]|2[0-3]):([0-5][0-9]))?")


class Clock:
    """It is never stored, so it knows nothing after a power cut."""

    def __init__(self) -> None:
        self._date, self._from_ms, self._until_ms = "", 0, 0

    def set(self, local_time: str, now_ms: int) -> None:
        """Take a reading such as 2027-01-11T09:30. Anything else is no reading."""
        if found := LOCAL_TIME.fullmatch(local_time):
            self._date, hour, minute = found.groups("0")
            time_ms = int(hour) * HOUR_MS + int(minute) * 60_000
            self._from_ms = now_ms - max(0, time_ms - EARLIEST_MS)
            self._until_ms = now_ms + max(0, LATEST_MS - time_ms)

    def date_at(self, at_ms: int) -> str:
        """Return the date at a moment since the power came on, or nothing if it is not certain."""
        return self._date if self._from_ms <= at_ms <= self._until_ms else ""
