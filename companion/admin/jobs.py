"""Does one job as root: `python -m companion.admin.jobs [ROOT]`. Nothing in a request is trusted."""

import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from companion.config.settings import SYSTEM_FILE, load_settings, save_changes
from companion.contract.errors import CompanionError
from companion.disk import write_whole

HOTSPOT, HOME = "companion", "companion-home"  # NetworkManager's connections
LONGEST_REQUEST = 4096
ANSWER_S = 2.0  # for the answer to reach the phone, before its network goes
JOIN_S = 45
REACH_S = 300.0  # for a page to be opened on a network that has been joined. Some keep their devices apart
SECURITY = "\n[wifi-security]\nkey-mgmt=wpa-psk\nproto=rsn;\npairwise=ccmp;\ngroup=ccmp;\npmf=1\npsk={}\n"
# It is tried before the hotspot at each boot, and is on the disk as one to join only once it has worked.
HOME_PROFILE = """[connection]
id=companion-home
uuid=5f0c1a52-7f0e-4c53-9d4e-3c6f6d70616e
type=wifi
autoconnect={autoconnect}
autoconnect-priority=200

[wifi]
ssid={ssid}

[wifi-security]
key-mgmt=wpa-psk
psk={psk}
"""


class RefusedError(Exception):
    """Why a job is not done, as the end of a message's id."""


class Admin:
    """The jobs, on the system whose files are under `root`."""

    def __init__(self, root: Path, requests: BinaryIO, answers: BinaryIO) -> None:
        self._root, self._requests, self._answers = root, requests, answers
        self._state = root / "var/lib/companion-admin"
        self._connections = root / "etc/NetworkManager/system-connections"
        self._hotspot = self._connections / f"{HOTSPOT}.nmconnection"
        self._settings = root / SYSTEM_FILE.relative_to("/")

    def serve(self) -> None:
        self._state.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            match json.loads(self._requests.readline(LONGEST_REQUEST)):
                case {"job": "status"}:
                    self._answer(**self._status())
                case {"job": "settings", "changes": dict(changes)}:
                    save_changes(self._settings, changes)
                    self._answer()
                case {"job": "hotspot", "name": str(name), "password": str(password), "now": bool(now)}:
                    self._lock_hotspot(name, password, now)
                case {"job": "wifi", "name": str(name), "password": str(password)}:
                    self._join(name, password)
                case {"job": "leave-wifi"}:
                    self._leave()
                case {"job": "upgrade"}:
                    self._upgrade()
                case _:
                    raise RefusedError("malformed")
        except RefusedError as refusal:
            self._answer(refused=str(refusal))
        except (ValueError, CompanionError, OSError) as error:
            print(error, file=sys.stderr)
            self._answer(refused="unsaved")

    def _answer(self, **values: Any) -> None:
        with suppress(OSError):
            self._answers.write(json.dumps(values).encode() + b"\n")
            self._answers.flush()

    def _status(self) -> dict[str, Any]:
        profile = self._hotspot.read_text() if self._hotspot.exists() else ""
        file, hotspot = self._state / "news", None
        news = file.read_text() if file.exists() else ""
        if news.endswith("-running"):
            (self._state / "asked").touch()
            with suppress(RefusedError), self._alone():  # so whatever was doing it is gone
                news = file.read_text().replace("-running", "-cut")
        if name := re.search(r"(?m)^ssid=(.*)", profile):
            password = re.search(r"(?m)^psk=(.*)", profile)
            hotspot = {"name": name[1], "password": password[1] if password else ""}
        return {"hotspot": hotspot, "is_home": (self._connections / f"{HOME}.nmconnection").exists(), "news": news}

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with (self._state / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise RefusedError("busy") from None
            yield

    def _tell(self, news: str) -> None:
        write_whole(self._state / "news", news.encode())

    def _lock_hotspot(self, name: str, password: str, now: bool) -> None:
        """Give an open hotspot a name and a password. They also go where any computer can read them off the card."""
        profile = self._hotspot.read_text()
        if "\npsk=" in profile or not all(re.fullmatch(r"[A-Za-z0-9-]{8,32}", each) for each in (name, password)):
            raise RefusedError("malformed")
        if (boot := self._root / "boot/firmware").is_dir():
            write_whole(boot / "companion-wifi.txt", f"Name: {name}\r\nPassword: {password}\r\n".encode())
        profile = re.sub(r"(?m)^ssid=.*", f"ssid={name}", profile) + SECURITY.format(password)
        write_whole(self._hotspot, profile.encode(), 0o600)
        self._answer()
        if now:
            time.sleep(ANSWER_S)
            _run("nmcli", "connection", "reload")
            _run("nmcli", "connection", "up", "id", HOTSPOT)
            _run("systemctl", "restart", "companion")

    def _join(self, name: str, password: str) -> None:
        """Join a network. If that fails, forget it and go back to the one before, or to the hotspot."""
        if not 0 < len(name.encode()) <= 32 or not re.fullmatch(r"[ -~]{8,63}", password):
            raise RefusedError("wifi-unfit")
        file = self._connections / f"{HOME}.nmconnection"
        ssid, psk = "".join(f"{byte};" for byte in name.encode()), password.replace("\\", r"\\").replace(" ", r"\s")

        def write(autoconnect: str) -> None:
            write_whole(file, HOME_PROFILE.format(autoconnect=autoconnect, ssid=ssid, psk=psk).encode(), 0o600)
            _run("nmcli", "connection", "reload")

        with self._alone():
            before = file.read_bytes() if file.exists() else None
            self._tell("wifi-running")
            self._answer()
            time.sleep(ANSWER_S)
            write("false")
            if _run("nmcli", "--wait", str(JOIN_S), "connection", "up", "id", HOME) and self._is_reached():
                write("true")
                self._tell("wifi-done")
                return
            if before:
                write_whole(file, before, 0o600)
            else:
                file.unlink()
            self._tell("wifi-failed")
            _run("nmcli", "connection", "reload")
            if not (before and _run("nmcli", "connection", "up", "id", HOME)):
                _run("nmcli", "connection", "up", "id", HOTSPOT)

    def _is_reached(self) -> bool:
        """Serve the pages on every network, and wait for one to be opened. If none is, serve them as before."""
        listen = load_settings(self._settings).listen if self._settings.exists() else "127.0.0.1"
        save_changes(self._settings, {"listen": "0.0.0.0"})
        _run("systemctl", "restart", "companion")
        (asked := self._state / "asked").unlink(missing_ok=True)
        until_s = time.monotonic() + REACH_S
        while time.monotonic() < until_s:
            if asked.exists():
                return True
            time.sleep(REACH_S / 300)
        save_changes(self._settings, {"listen": listen})
        _run("systemctl", "restart", "companion")
        return False

    def _leave(self) -> None:
        """Forget the network that was joined, and serve the pages on the hotspot alone again."""
        with self._alone():
            (self._connections / f"{HOME}.nmconnection").unlink(missing_ok=True)
            save_changes(self._settings, {"listen": "127.0.0.1"})
            self._tell("")
            self._answer()
            time.sleep(ANSWER_S)
            _run("nmcli", "connection", "reload")
            _run("nmcli", "connection", "up", "id", HOTSPOT)
            _run("systemctl", "restart", "companion")

    def _upgrade(self) -> None:
        package = self._state / "upgrade.deb"
        with self._alone():
            try:
                with package.open("wb") as file:
                    shutil.copyfileobj(self._requests, file)
                _check(package)
                self._tell("upgrade-running")
                self._answer()
                if not (is_done := _run("dpkg", "--install", str(package))) and _run("apt-get", "update"):
                    is_done = _run("apt-get", "install", "--yes", "--no-remove", str(package))  # it may need more
                self._tell("upgrade-done" if is_done else "upgrade-failed")
            finally:
                package.unlink(missing_ok=True)


def _check(package: Path) -> None:
    """Refuse a file that is not a whole package of ours, for this machine, and at least as new as the installed one."""
    name, _, rest = _output("dpkg-deb", "--show", "--showformat=${Package} ${Architecture} ${Version}", package)
    architecture, _, version = rest.partition(" ")
    if name != "companion":
        raise RefusedError("not-ours")
    if architecture != _output("dpkg", "--print-architecture")[0]:
        raise RefusedError("other-machine")
    if not _run("dpkg-deb", "--fsys-tarfile", str(package)):
        raise RefusedError("cut-short")
    installed = _output("dpkg-query", "--show", "--showformat=${Version}", "companion")[0]
    if _run("dpkg", "--compare-versions", version, "lt", installed):
        raise RefusedError("older")


def _output(*command: str | Path) -> tuple[str, str, str]:
    """Return what a command prints, parted at its first space."""
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout.strip().partition(" ")


def _run(*command: str) -> bool:
    environ, nothing = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, subprocess.DEVNULL
    return subprocess.run(command, stdin=nothing, stdout=nothing, env=environ).returncode == 0


if __name__ == "__main__":
    Admin(Path(*sys.argv[1:] or "/"), sys.stdin.buffer, sys.stdout.buffer).serve()
