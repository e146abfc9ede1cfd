"""A scratch root that looks like a new Raspberry Pi OS card, with stand-ins for what needs a Pi or root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parent.parent.parent
STANDIN = Path(__file__).with_name("standin.sh")
SYSTEM = ["chown", "df", "dpkg", "ip", "sudo", "sync", "systemctl", "udevadm", "useradd", "userdel", "usermod"]
OFFLINE = ["apt-get", "dpkg-query", "python3", "cp", "mv"]

PATIENCE_S = 600  # real pip on a busy machine

CONFIG = "boot/firmware/config.txt"
SETTINGS = "etc/companion/settings.toml"
STORE = "var/lib/companion/companion.db"
UNIT = "etc/systemd/system/companion.service"
CARD = {
    CONFIG: "#dtparam=i2c_arm=on\n#dtparam=spi=on\ndtoverlay=vc4-kms-v3d\n\n[cm4]\notg_mode=1\n\n[all]\n\n",
    "etc/group": "root:x:0:\ndialout:x:20:\naudio:x:29:\nvideo:x:44:\nspi:x:995:\ni2c:x:994:\ngpio:x:993:\n",
    "etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nVERSION_CODENAME=bookworm\nID=debian\n',
    "etc/passwd": "root:x:0:0:root:/root:/bin/bash\n",
    "etc/rpi-issue": "Raspberry Pi reference\n",
    "proc/cmdline": "console=tty1 rootfstype=ext4 rootwait\n",
    "proc/device-tree/model": "Raspberry Pi Zero 2 W Rev 1.0\0",
}
FOLDERS = ["dev", "opt", "run/lock", "run/systemd/system", "tmp", "usr/local/bin", "var/backups", "var/lib"]
FOLDERS += ["etc/modules-load.d", "etc/systemd/system/multi-user.target.wants", "etc/udev/rules.d"]
FOLDERS += ["etc/modprobe.d", "etc/polkit-1/rules.d"]


def tree(folder, *but):
    """Every name, mode, link and byte."""
    found = {}
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if not name.startswith(but):
            content = path.readlink() if path.is_symlink() else path.read_bytes() if path.is_file() else None
            found[name] = (path.lstat().st_mode, content)
    return found


class ScratchPi:
    def __init__(self, folder, standins=(*SYSTEM, *OFFLINE)):
        self.folder, self.root, self.source = folder, folder / "the card", folder / "the package"
        self.notes, self.bin, self.home = folder / "notes", self.root / "standins", folder / "home"
        for name, text in CARD.items():
            self.write(name, text)
        for path in (self.notes, self.bin, self.home, *(self.root / name for name in FOLDERS)):
            path.mkdir(parents=True)
        for name in standins:
            (self.bin / name).symlink_to(STANDIN)
        (self.notes / "packages").write_text("python3-venv\n")
        (self.notes / "state").write_text("inactive\n")
        shutil.copytree(PROJECT / "deploy", self.source / "deploy", ignore=shutil.ignore_patterns("__pycache__"))
        (self.source / "program/bin").mkdir(parents=True)
        (self.source / "program/fingerprint").write_text("first")
        for name in ("python", "companion"):
            (self.source / "program/bin" / name).symlink_to(STANDIN)
        self.keyboard = subprocess.DEVNULL
        self.env = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "PI": str(self.root),
            "NOTES": str(self.notes),
            "STANDIN": str(STANDIN),
            "REAL_PYTHON": sys.executable,
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def install(self, *options, status=0, **env):
        """Run what both the package and install.sh do, once the package is unpacked."""
        return self.run([self.source / "deploy/configure.sh", "--root", self.root, *options], status, env)

    def companion(self, *args, status=0, **env):
        return self.run([self.root / "usr/local/bin/companion", *args], status, env)

    def run(self, command, status, env):
        """Gives all that it printed. With no status, any will do."""
        (self.notes / "calls").write_text("")
        done = subprocess.run(
            ["bash", "-c", 'echo $$ >"$NOTES/pid"; exec "$@"', "-", *command],
            env=self.env | env,
            cwd=self.home,
            stdin=self.keyboard,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            umask=0o022,
            timeout=PATIENCE_S,
        )
        assert status in (None, done.returncode), f"status {done.returncode}\n{done.stdout}"
        self.status = done.returncode
        return done.stdout

    def reboot(self):
        lines = self.read(CONFIG).splitlines()
        (self.root / "run/companion-reboot-due").unlink(missing_ok=True)
        if {"dtparam=spi=on", "dtparam=i2c_arm=on"} <= set(lines):
            self.write("dev/spidev0.0", "")
            self.write("dev/i2c-1", "")
        if os.path.lexists(self.root / "etc/systemd/system/multi-user.target.wants/companion.service"):
            self.run(["systemctl", "start", "companion"], None, {})

    def new_version(self):
        for name in ("program/fingerprint", "deploy/files/companion.service"):
            with (self.source / name).open("a") as file:
                file.write("er" if name.endswith("print") else "# newer\n")

    def broken_version(self):
        (self.source / "program/broken").touch()
        (self.source / "program/fingerprint").write_text("broken")

    def files(self, *but):
        return tree(self.root, "standins", *but)

    @property
    def calls(self):
        return (self.notes / "calls").read_text().splitlines()

    @property
    def service(self):
        """Its state, and if it runs, from which release and by which unit."""
        state = (self.notes / "state").read_text().strip()
        if state != "active":
            return (state,)
        return state, (self.notes / "running").read_text().strip(), (self.notes / "unit").read_text()
