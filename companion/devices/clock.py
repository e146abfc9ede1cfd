"""The date, where it can be believed. A Pi keeps no time while it is off."""

import time
from pathlib import Path

SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # systemd-timesyncd makes it once a time server has answered


def today() -> str:
    """Return the local date and time, or nothing if no time server has answered since the power came on."""
    return time.strftime("%Y-%m-%dT%H:%M") if SYNCHRONISED.exists() else ""
