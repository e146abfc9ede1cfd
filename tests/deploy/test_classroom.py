"""--kiosk and --hdmi, in a scratch root."""

import os
import re
import shutil
import subprocess

import pytest

from companion.web.network import installed_hotspot
from tests.deploy.scratch import PROJECT, SETTINGS, STANDIN
from tests.deploy.test_unit import analyze

HOTSPOT = "etc/NetworkManager/system-connections/companion.nmconnection"
KIOSK, WANTS = (f"etc/systemd/system/companion.service.d/{name}.conf" for name in ("kiosk", "screen"))
SCREEN = "etc/systemd/system/companion-screen.service"


@pytest.fixture
def pi(pi):
    pi.write("etc/NetworkManager/system-connections/home.nmconnection", "the Wi-Fi that the install came in by")
    (pi.root / "etc/NetworkManager/dnsmasq-shared.d").mkdir()
    return pi


@pytest.mark.slow
def test_both_are_shown_by_a_dry_run_kept_by_an_upgrade_and_undone_by_an_uninstall(pi, tmp_path):
    card = pi.files()
    plan = pi.install("--kiosk", "--hdmi", "--dry-run")
    assert all(part in plan for part in (HOTSPOT, KIOSK, WANTS, SCREEN, "pin --unless-set", "dnsmasq-base cage"))
    assert pi.files() == card

    said = pi.install("--kiosk", "--hdmi")
    assert (pi.root / HOTSPOT).stat().st_mode & 0o777 == 0o600
    assert re.search(f"^LoadCredential=hotspot:/{HOTSPOT}$", pi.read(KIOSK), re.MULTILINE)
    shutil.copy(pi.root / HOTSPOT, tmp_path / "hotspot")
    hotspot = installed_hotspot({"CREDENTIALS_DIRECTORY": str(tmp_path)})
    assert len(hotspot.password) == 12
    assert not any(hotspot.password in call for call in pi.calls)  # where any user could see it
    assert "There is no terminal to ask" in said

    pi.write(SETTINGS, pi.read(SETTINGS) + "page_port = 9000\n")
    assert ":9000/teacher" in pi.install()
    assert "PAGE_PORT=9000" in pi.read(SCREEN)
    assert hotspot.password in pi.read(HOTSPOT)

    pi.install("--uninstall", "--purge")
    assert pi.files("run/companion-reboot-due") == card
    pi.install("--kiosk")
    assert hotspot.password not in pi.read(HOTSPOT)
    assert not (pi.root / SCREEN).exists()


@pytest.mark.slow
def test_the_way_in_is_printed_for_a_pi_whose_oled_does_not_work_yet(pi):
    said = pi.install("--kiosk", SUDO_USER="owner")
    name, password = re.findall(r"^(?:ssid|psk)=(.+)", pi.read(HOTSPOT), re.MULTILINE)
    assert re.search(rf"Name: +{name}\n +Password: {password}\n +Log in: +ssh owner@10.42.0.1\n", said)


@pytest.mark.slow
def test_the_screen_starts_on_bookworm_and_with_little_memory(pi, tmp_path):
    pi.install("--hdmi")
    (command,) = re.findall(r"^ExecStart=/usr/bin/(.*)", pi.read(SCREEN).replace("\\\n", ""), re.MULTILINE)
    for name in ("cage", "chromium"):
        (tmp_path / name).symlink_to(STANDIN)
    environ = {"PATH": os.environ["PATH"], "PI": pi.root, "NOTES": pi.notes, "PAGE_PORT": "8413"}
    done = subprocess.run(f"./{command}", shell=True, cwd=tmp_path, env=environ, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "showing http://127.0.0.1:8413/\n")


@pytest.mark.slow
def test_the_installer_and_the_manual_say_how_many_the_hotspot_takes_and_what_to_do_for_more(pi):
    for text in (pi.install("--kiosk"), (PROJECT / "docs/reference/install.md").read_text()):
        assert re.search(r"about 8 devices.*For more, .*cable", text, re.DOTALL)


@pytest.mark.slow
def test_at_a_terminal_it_asks_for_the_pin_while_the_service_is_stopped(pi):
    terminal, pi.keyboard = os.openpty()
    pi.install("--kiosk")
    for end in (terminal, pi.keyboard):
        os.close(end)
    assert pi.calls.index("systemctl stop companion") < pi.calls.index("companion pin --unless-set")


@pytest.mark.slow
def test_a_failed_install_leaves_no_hotspot_to_take_over_the_wifi(pi):
    pi.write(SETTINGS, f'build = "pad"\nstore = "{pi.root}/var/lib/companion/companion.db"\npage_port = 0\n')
    card = pi.files()
    assert "whose port changes" in pi.install("--kiosk", "--hdmi", status=1)
    assert pi.files() == card


def test_it_does_not_begin_where_it_could_not_work(pi):
    (pi.root / "etc/systemd/system/display-manager.service").symlink_to("lightdm.service")
    assert "The desktop has the screen" in pi.install("--hdmi", status=2)
    pi.write(HOTSPOT, "somebody else's")
    assert "was not put there by this installer" in pi.install("--kiosk", status=2)
    shutil.rmtree(pi.root / "etc/NetworkManager")
    assert "needs NetworkManager" in pi.install("--kiosk", status=2)


@pytest.mark.slow
def test_the_units_are_sound(pi):
    pi.install("--kiosk", "--hdmi")
    shutil.copytree("/lib/systemd/system", pi.root / "usr/lib/systemd/system", symlinks=True)
    (pi.root / "usr/bin").mkdir()
    for program in (pi.root / "opt/companion/current/bin/companion", pi.root / "usr/bin/cage"):
        program.unlink(missing_ok=True)
        program.touch(0o755)
    root, units = pi.root.rename(pi.folder / "card"), ["companion.service", "companion-screen.service"]
    assert analyze("verify", f"--root={root}", "--man=no", "--recursive-errors=no", *units) == ""
