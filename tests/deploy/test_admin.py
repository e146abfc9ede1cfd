"""The jobs that are done as root, in a scratch root. dpkg-deb is real, and the rest are stand-ins."""

import json
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from companion.admin import jobs
from tests.deploy.scratch import SETTINGS
from tests.plug_ins import until

HOME = "etc/NetworkManager/system-connections/companion-home.nmconnection"
PRETENDING = """#!/bin/sh
echo "${0##*/} $*" >>"$NOTES"
case "$*" in
    --print-architecture) echo arm64 ;;
    --show*) echo 0.2 ;;
    --compare-versions*) exec /usr/bin/dpkg "$@" ;;
    *"${FAILS:-nothing}"*) exit 1 ;;
esac
"""


@pytest.fixture
def box(tmp_path, monkeypatch):
    def ask(payload=b"", **request):
        answers = BytesIO()
        (tmp_path / "calls").write_text("")
        jobs.Admin(tmp_path, BytesIO(json.dumps(request).encode() + b"\n" + payload), answers).serve()
        ask.calls = (tmp_path / "calls").read_text().splitlines()
        return json.loads(answers.getvalue())

    for name in ("nmcli", "systemctl", "dpkg", "dpkg-query", "apt-get"):
        (tmp_path / name).write_text(PRETENDING)
        (tmp_path / name).chmod(0o755)
    (tmp_path / HOME).parent.mkdir(parents=True)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    monkeypatch.setenv("NOTES", str(tmp_path / "calls"))
    monkeypatch.setattr(jobs, "ANSWER_S", 0)
    monkeypatch.setattr(jobs, "REACH_S", 20)
    return ask


def package(folder, name="companion", architecture="arm64", version="0.3"):
    (folder / "tree/DEBIAN").mkdir(parents=True)
    control = f"Package: {name}\nArchitecture: {architecture}\nVersion: {version}\nMaintainer: -\nDescription: -\n"
    (folder / "tree/DEBIAN/control").write_text(control)
    subprocess.run(["/usr/bin/dpkg-deb", "--build", folder / "tree", folder / "a.deb"], check=True, capture_output=True)
    return (folder / "a.deb").read_bytes()


def test_a_page_changes_only_its_own_settings_and_the_old_file_is_kept(box, tmp_path):
    (tmp_path / SETTINGS).parent.mkdir(parents=True)
    (tmp_path / SETTINGS).write_text(old := "# mine\nbuild = tray\n")
    for changes in ({"store": "/etc/shadow"}, {"volume": "loud"}):
        assert box(job="settings", changes=changes) == {"refused": "unsaved"}
    assert box(job="settings", changes={"kiosk": True}) == {}
    assert tomllib.loads((tmp_path / SETTINGS).read_text()) == {"build": "tray", "kiosk": True}
    assert (tmp_path / f"{SETTINGS}.before").read_text() == old


def test_a_network_is_joined_with_its_password_in_no_command_and_can_be_left(box, tmp_path):
    with ThreadPoolExecutor() as pool:
        joining = pool.submit(box, job="wifi", name="é\n[ipv4]", password=" a\\b;#$(x)")
        until(lambda: jobs.Admin(tmp_path, BytesIO(b'{"job": "status"}'), BytesIO()).serve() or joining.done())
    assert joining.result() == {}
    assert not [call for call in box.calls if "$(x)" in call]
    lines = (tmp_path / HOME).read_text().splitlines()
    assert {"autoconnect=true", "ssid=195;169;10;91;105;112;118;52;93;", r"psk=\sa\\b;#$(x)"} <= set(lines)
    assert (box(job="status")["news"], tomllib.loads((tmp_path / SETTINGS).read_text())) == (
        "wifi-done",
        {"listen": "0.0.0.0"},
    )
    box(job="leave-wifi")
    assert (box(job="status")["is_home"], tomllib.loads((tmp_path / SETTINGS).read_text())) == (False, {})


def test_a_network_on_which_no_page_is_opened_is_given_up(box, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "REACH_S", 0)
    box(job="wifi", name="Guests", password="the right one")
    assert (box.calls[-1], (tmp_path / HOME).exists()) == ("nmcli connection up id companion", False)
    assert tomllib.loads((tmp_path / SETTINGS).read_text()) == {}


def test_a_wrong_password_brings_the_hotspot_back_and_is_named(box, tmp_path, monkeypatch):
    monkeypatch.setenv("FAILS", "up id companion-home")
    assert box(job="wifi", name="Home", password="short") == {"refused": "wifi-unfit"}
    box(job="wifi", name="Home", password="not the one")
    assert (box.calls[-1], (tmp_path / HOME).exists()) == ("nmcli connection up id companion", False)
    assert (box(job="status")["news"], (tmp_path / SETTINGS).exists()) == ("wifi-failed", False)


@pytest.mark.parametrize(
    ("control", "end", "why"),
    [
        ({"name": "other"}, None, "not-ours"),
        ({}, 20, "not-ours"),
        ({}, -40, "cut-short"),
        ({"architecture": "amd64"}, None, "other-machine"),
        ({"version": "0.1"}, None, "older"),
    ],
)
def test_a_file_that_is_not_our_next_package_is_not_installed(box, tmp_path, control, end, why):
    assert box(package(tmp_path, **control)[:end], job="upgrade") == {"refused": why}
    assert not [call for call in box.calls if "install" in call]


@pytest.mark.parametrize(("fails", "news"), [("", "upgrade-done"), ("install", "upgrade-failed")])
def test_an_upgrades_outcome_is_kept_for_the_page(box, tmp_path, monkeypatch, fails, news):
    monkeypatch.setenv("FAILS", fails)
    assert box(package(tmp_path), job="upgrade") == {}
    assert (box(job="status")["news"], list(tmp_path.rglob("upgrade.deb"))) == (news, [])
    (tmp_path / "var/lib/companion-admin/news").write_text("upgrade-running")  # as a power cut leaves it
    assert box(job="status")["news"] == "upgrade-cut"
