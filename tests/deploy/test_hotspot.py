"""Who can reach whom, around a kiosk that has a network cable in."""

import json
import logging
import os
import shutil
import subprocess
import sys
from ipaddress import IPv4Address

import pytest

from companion.web.network import Interface, Lan, OwnerNetwork, TeacherNetwork
from companion.web.server import serving_pages
from tests.deploy.school_network import PATIENCE_S, PROFILE, UNSHARE
from tests.deploy.scratch import PROJECT, SETTINGS

KIOSK = "etc/systemd/system/companion.service.d/kiosk.conf"
PATH = f"{os.environ['PATH']}:/usr/sbin"
WANTED = {
    "pupil to an address",
    "pupil to pages",
    "Pi to pages",
    "Pi to school",
    "Pi to school, by IPv6",
    "school to Pi",
}
PAGES_ON_THE_CABLE = {"school to pages", "school to pages, before the hotspot is up"}
FIRST_RELEASE = {
    KIOSK: """# Installed by companion's install.sh, which replaces it.
[Service]
ExecStart=
ExecStart=/opt/companion/current/bin/companion run --kiosk --listen 0.0.0.0
""",
    PROFILE: """# Installed by companion's install.sh, which keeps your changes to ssid and psk.

[connection]
id=companion
type=wifi
autoconnect=true
autoconnect-priority=100
autoconnect-retries=0

[wifi]
mode=ap
band=bg
ssid=Room 9

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk=otter & $panda=42

[ipv4]
method=shared
address1=10.42.0.1/24

[ipv6]
method=disabled
""",
}


@pytest.fixture
def pi(running):
    (running.root / "etc/NetworkManager").mkdir()
    return running


@pytest.fixture
def released_kiosk(pi):
    for name, text in FIRST_RELEASE.items():
        pi.write(name, text)
    (pi.root / PROFILE).chmod(0o600)
    return pi


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool, path=PATH)]:
        pytest.skip(f"needs {', '.join(missing)}: .ci/run shows how to get them")
    if subprocess.run([*UNSHARE, "true"], stderr=subprocess.DEVNULL).returncode:
        pytest.skip("needs user namespaces")


def open_ways(pi):
    need("unshare", "ip", "nft", "dbus-daemon", "dnsmasq", "NetworkManager")
    pi.write(SETTINGS, pi.read(SETTINGS).replace("companion.db", "booted.db"))
    command = [sys.executable, "-m", "tests.deploy.school_network", pi.root]
    environ = os.environ | {"PATH": PATH}
    done = subprocess.run(command, cwd=PROJECT, env=environ, capture_output=True, text=True, timeout=3 * PATIENCE_S)
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout))


@pytest.mark.slow
def test_a_pupil_reaches_only_the_pages_and_the_school_reaches_none(pi):
    pi.install("--kiosk")
    assert open_ways(pi) == WANTED


@pytest.mark.slow
def test_the_first_releases_kiosk_is_seen_to_leak(released_kiosk):
    assert open_ways(released_kiosk) - WANTED == PAGES_ON_THE_CABLE | {
        "school to pages, at the hotspot's address",
        "school to pupil, after a flush",
        "pupil to school",
        "pupil to school, after a flush",
        "pupil to school's name server",
        "pupil to teacher",
        "pupil to teacher, through the Pi",
    }


@pytest.mark.slow
def test_an_owner_can_serve_the_cable_too_and_still_nothing_is_forwarded(released_kiosk):
    released_kiosk.write(SETTINGS, released_kiosk.read(SETTINGS) + 'listen = "0.0.0.0"\n')
    assert "also answer beyond the hotspot" in released_kiosk.install()
    assert open_ways(released_kiosk) == WANTED | PAGES_ON_THE_CABLE


@pytest.mark.slow
def test_an_upgrade_closes_a_hotspot_that_is_up_and_keeps_the_owners_changes(released_kiosk):
    pi, edited = (
        released_kiosk,
        FIRST_RELEASE[PROFILE].replace("10.42.0.1", "172.20.5.1").replace("bg\n", "bg\nchannel=6\n"),
    )
    pi.write(PROFILE, edited)
    said = pi.install()
    lines = pi.read(PROFILE).splitlines()
    added = [line for line in lines if line.startswith(("ap-isolation", "routing-rule"))]
    assert [line for line in lines if line not in added] == edited.splitlines()
    assert "routing-rule102=priority 11 from 172.20.5.1 to 172.20.5.0/24 table 254" in added
    rules = [f"ip -4 rule add {line.partition('=')[2]}" for line in added[1:]]
    assert [call for call in pi.calls if call.startswith("ip ")] == rules
    assert all(words in said for words in ("Room 9\n", "otter & $panda=42\n", "http://172.20.5.1:8413/", "Reboot now"))
    assert "beyond the hotspot" not in said

    upgraded = pi.files()
    assert "Reboot now" not in pi.install()
    assert pi.files() == upgraded
    assert [path.stat().st_mode & 0o777 for path in pi.root.rglob("*.nmconnection*")] == [0o600] * 2


@pytest.mark.slow
def test_the_kernel_takes_the_rules_as_an_upgrade_adds_them(released_kiosk):
    need("unshare", "ip")
    released_kiosk.install()
    script = "; ".join([*(call for call in released_kiosk.calls if call.startswith("ip ")), "ip rule"])
    rules = subprocess.check_output([*UNSHARE, "sh", "-ec", script], env={"PATH": PATH}, text=True)
    assert [line.split("\t")[1].strip() for line in rules.splitlines()[1:4]] == [
        "not from all iif lo prohibit",
        "from 10.42.0.1 to 10.42.0.0/24 lookup main",
        "from 10.42.0.1 prohibit",
    ]


def test_uninstalling_keeps_a_private_copy_of_the_owners_name_and_password(released_kiosk):
    released_kiosk.install("--uninstall")
    files = released_kiosk.files()
    assert PROFILE not in files
    assert files[f"var/backups/companion/{PROFILE}.1"] == (0o100600, FIRST_RELEASE[PROFILE].encode())


@pytest.mark.slow
@pytest.mark.parametrize(("cause", "told"), [("a broken version", "does not start now"), ("address", "needs a line")])
def test_an_upgrade_that_fails_leaves_the_hotspot_as_it_was(released_kiosk, cause, told):
    pi = released_kiosk
    if cause == "address":
        pi.write(PROFILE, pi.read(PROFILE).replace("10.42.0.1/24", "ten"))
    else:
        pi.broken_version()
    before = pi.files("var/backups")
    assert told in pi.install(status=1)
    assert pi.files("var/backups") == before
    assert not [call for call in pi.calls if call.startswith("ip ")]


@pytest.mark.slow
@pytest.mark.parametrize(("kernel", "is_told"), [("6.6.51+rpt-rpi-v8", True), ("6.18.4+rpt-rpi-2712", False)])
def test_a_kernel_that_ignores_isolation_is_named(pi, kernel, is_told):
    pi.write("proc/sys/kernel/osrelease", kernel + "\n")
    assert ("Linux 6.6.51 cannot isolate" in pi.install("--kiosk")) == is_told


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "203.0.113.77"])
def test_links_lead_to_the_hotspot_and_are_not_logged_whatever_else_is_served(address, caplog):
    caplog.set_level(logging.INFO)
    faces = [Interface("eth0", IPv4Address("203.0.113.10"))]
    lan = Lan(lambda: faces, hotspot="198.51.100.1")
    with serving_pages(None, address, 0, lan):
        assert lan.address() is None
        faces.append(Interface("wlan0", IPv4Address("198.51.100.1")))
        assert TeacherNetwork(lan).address() == f"http://198.51.100.1:{lan.listening[1]}/teacher/"
        assert OwnerNetwork(lan).new_token() not in caplog.text
    assert ("not being served" in caplog.text) == (address == "203.0.113.77")


@pytest.mark.slow
def test_a_phone_finds_a_new_box_and_has_its_first_ruling_within_60_touches(pi):
    need("unshare", "ip", "nft", "dbus-daemon", "dnsmasq", "NetworkManager", "chromium-headless-shell")
    (pi.root / "var/lib/companion/companion.db").unlink()
    pi.install("--hotspot")
    command = [*UNSHARE, sys.executable, "-m", "tests.deploy.new_box", pi.root]
    done = subprocess.run(
        command, cwd=PROJECT, env=os.environ | {"PATH": PATH}, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr[-4000:]
    found, portal = json.loads(done.stdout), [302, "http://10.42.0.1:8413/panel/"]
    assert (found["new"] + found["playing"], found["next day"]) == (
        [portal] * 6,
        [[204, ""], [200, "Success"], [200, "Microsoft Connect Test"]],
    )
    assert found["touches"] == 54
    assert f"psk={found['password']}\n" in pi.read(PROFILE)
    assert found["password"] in pi.read("boot/firmware/companion-wifi.txt")
    assert 'language = "fr"' in pi.read(SETTINGS)
