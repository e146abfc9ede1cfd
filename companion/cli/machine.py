"""What the pages may know of the machine that `companion run` is on, and have done to it."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from companion.admin import client
from companion.config.settings import Settings, as_values, save_changes, user_file
from companion.contract.errors import CompanionError
from companion.contract.pad_status import PadStatus

DOCTOR_S = 120


class LocalMachine:
    """An installed service has root's jobs done over the admin socket. Run by hand, it can only save its settings."""

    def __init__(
        self,
        settings: Settings,
        fixed: Collection[str],
        pad_status: Callable[[], PadStatus],
        restart: Callable[[], None],
        has_no_cards: bool,
    ) -> None:
        self.fixed, self.pad_status = fixed, pad_status
        self.has_no_cards = has_no_cards
        self.home_address = f"http://{socket.gethostname().partition('.')[0]}.local:{settings.page_port}/panel/"
        self._settings, self._values, self._restart = settings, as_values(settings), restart
        self._admin = os.environ.get(client.SOCKET_VARIABLE)

    def values(self) -> dict[str, object]:
        return self._values

    def ask(self, request: dict[str, Any], file: Path | None) -> dict[str, Any]:
        if request["job"] == "settings":
            return self._save(request["changes"])
        return client.ask(self._admin, request, file) if self._admin else {"refused": "no-admin"}

    def findings(self) -> dict[str, Any]:
        """Return what `companion doctor --json` finds. It asks this daemon about the parts."""
        settings = self._settings
        command = [sys.executable, "-m", "companion", "doctor", "--json", f"--store={settings.store}"]
        command += [f"--panel={settings.panel}", *[f"--settings={settings.file}"] * bool(settings.file)]
        try:
            return dict(json.loads(subprocess.run(command, capture_output=True, timeout=DOCTOR_S).stdout))
        except (subprocess.TimeoutExpired, ValueError):
            return {"checks": []}

    def _save(self, wanted: dict[str, object]) -> dict[str, Any]:
        """Save whatever differs and no flag overrides, and start again with it."""
        changes = {key: value for key, value in wanted.items() if key not in self.fixed and value != self._values[key]}
        answer: dict[str, Any] = {}
        if changes and self._admin:
            answer = client.ask(self._admin, {"job": "settings", "changes": changes})
        elif changes:
            try:
                save_changes(self._settings.file or user_file(), changes)
            except (CompanionError, OSError):
                answer = {"refused": "unsaved"}
        if changes and not answer:
            self._restart()
        return answer
