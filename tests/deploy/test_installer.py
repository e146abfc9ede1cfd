"""Installing, in a scratch root. `make rehearse` does it with the real package, in a real Debian root."""

import shutil
import subprocess
import tomllib

import pytest

from companion.config.builds import builds
from tests.deploy.scratch import CARD, CONFIG, PROJECT, SETTINGS, STANDIN, STORE, UNIT, tree
from tests.harness import rig_in

COPIES = "var/backups/companion"


@pytest.mark.slow
def test_shellcheck_passes():
    if not shutil.which("shellcheck"):
        pytest.skip("needs shellcheck: apt install shellcheck")
    scripts = ["deploy/install.sh", "deploy/configure.sh", "deploy/image/build.sh", "deploy/files/companion"]
    scripts += [".ci/run", STANDIN, "deploy/reset.sh", "tests/deploy/rehearse.sh"]
    command = ["shellcheck", "--external-sources", "--check-sourced", "--source-path=SCRIPTDIR", *scripts]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_a_real_store_outlasts_a_second_run_an_upgrade_and_an_uninstall(pi, tmp_path):
    card = pi.files()
    assert "Reboot first" in pi.install("--build", "tray", REAL_COMPANION="1")
    assert tomllib.loads(pi.read(SETTINGS)) == {"build": "tray", "store": str(pi.root / STORE)}
    assert pi.read(f"{COPIES}/{CONFIG}.1") == CARD[CONFIG]
    pi.reboot()
    with rig_in(tmp_path / "table") as rig:
        rig.begin()
        rig.table.power_off()
        shutil.copy(rig.path, pi.root / STORE)
    pi.write(SETTINGS, pi.read(SETTINGS) + 'oled = "ssd1309"\n')
    installed, first = pi.files(), pi.service

    assert "Installed, and running.\nThe doctor found no fault, but the buttons" in pi.install()
    assert (pi.files(), pi.service) == (installed, first)
    assert not [call for call in pi.calls if call.startswith("apt-get")]  # so it needs no network
    assert pi.calls[-2:] == ["companion doctor --unattended", "systemctl start companion"]

    pi.new_version()
    pi.install()
    (release,) = (pi.root / "opt/companion/releases").iterdir()
    assert pi.service == ("active", f"releases/{release.name}", pi.read(UNIT))
    assert pi.service[1] != first[1]
    assert pi.read(f"{COPIES}/{UNIT}.1") == first[2] != pi.read(UNIT)
    assert "rare-species" in pi.companion("games", "--json", REAL_COMPANION="1")

    pi.install("--uninstall")
    kept = ("etc/companion", "etc/passwd", "var/lib/companion")
    assert pi.service == ("inactive",)
    assert pi.files("dev", COPIES, *kept) == {name: card[name] for name in card if not name.startswith(("dev", *kept))}
    assert [pi.files()[name] for name in (STORE, SETTINGS)] == [installed[name] for name in (STORE, SETTINGS)]

    pi.install("--uninstall", "--purge")
    assert pi.files("dev/") == card


@pytest.mark.slow
def test_installing_again_takes_up_the_kept_store(running):
    running.install("--uninstall")
    running.install()
    assert (running.service[0], running.read(STORE)) == ("active", "games and tags")


@pytest.mark.slow
def test_it_installs_what_the_pad_needs_and_knows_every_build(pi):
    pi.install()
    assert any(call.endswith("300 python3-lgpio python3-rpi-lgpio python3-spidev") for call in pi.calls)
    assert "dtparam=i2c_arm_baudrate=400000" in pi.read(CONFIG).splitlines()
    refusal = pi.install("--build=box", status=2)
    assert all(build in refusal for build in builds())


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ([], ["cp -a", f"{UNIT}\n", "would copy", "companion doctor"]),
        (["--uninstall", "--purge"], [f"{CONFIG}\n", "userdel", "var/lib/companion"]),
    ],
)
def test_a_dry_run_changes_nothing(running, options, told):
    running.new_version()
    before = tree(running.folder, "notes/calls", "notes/pid")
    said = running.install("--dry-run", *options)
    assert tree(running.folder, "notes/calls", "notes/pid") == before
    assert [words for words in told if words not in said] == []


def test_a_dry_run_on_a_new_card_changes_nothing(pi):
    before = tree(pi.folder, "notes/calls", "notes/pid")
    said = pi.install("--dry-run")
    assert tree(pi.folder, "notes/calls", "notes/pid") == before
    assert all(words in said for words in ("apt-get install", "useradd", "settings --new", CONFIG, "udevadm"))


@pytest.mark.slow
def test_a_bare_scratch_root_reaches_nothing_outside_it(pi):
    outside = pi.bin.rename(pi.folder / "this machine's commands")
    shutil.rmtree(pi.root)
    pi.root.mkdir()
    before = tree(pi.folder, "notes/calls", "notes/pid", pi.root.name)
    for options in ([], ["--uninstall", "--purge"]):
        pi.install(*options, PATH=f"{outside}:/usr/bin:/bin")
        assert (pi.root / UNIT).exists() == (not options)
        assert {call.split()[0] for call in pi.calls} <= {"python3", "python", "companion", "cp", "mv", "df", "sync"}
        assert not [call for call in pi.calls if "doctor" in call]
        assert tree(pi.folder, "notes/calls", "notes/pid", pi.root.name) == before


@pytest.mark.slow
def test_a_part_that_is_unplugged_does_not_stop_an_upgrade(running):
    (running.notes / "unplugged").touch()
    (running.notes / "state").write_text("activating\n")
    running.new_version()
    said = running.install(status=3)
    assert "keeps trying" in said
    assert "The doctor found something" in said
    assert running.service == ("activating",)
    assert running.read(UNIT).endswith("# newer\n")


@pytest.mark.slow
def test_with_the_buses_on_already_it_starts_at_once_and_asks_for_a_reboot_later(pi):
    pi.write(CONFIG, "dtparam=spi=on\ndtparam=i2c_arm=on")
    pi.reboot()
    assert "Reboot when you can" in pi.install()
    assert pi.read(CONFIG).startswith("dtparam=spi=on\ndtparam=i2c_arm=on\n# companion: begin\n[all]\n")
    assert pi.service[0] == "active"


def test_a_release_that_no_longer_loads_is_copied_again(running):
    first = running.service
    (running.root / "opt/companion/current/unsound").touch()
    running.install()
    assert running.service[0] == "active"
    assert running.service != first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("dtparam=spi=on\n", ("", ""), "dtparam=spi=on\n"),
        ("a=1\n", ("\n", "\r\n"), "a=1\r\n"),
        ("a=1\n", ("spi=on\n", "spi=off\nb=2\n"), "a=1\nb=2\n"),
        ("a=1\n", ("# companion: end\n", "dtparam=spi=on\nb=2\n"), "a=1\ndtparam=spi=on\nb=2\n"),
        ("[cm4]\na=1\n", ("end\n", "end\nb=2\n"), "[cm4]\na=1\n[all]\nb=2\n"),
    ],
)
def test_uninstalling_leaves_the_owners_lines_in_config_txt(running, before, edit, after):
    running.write(CONFIG, running.read(CONFIG).replace(CARD[CONFIG], before).replace(*edit))
    running.install("--uninstall")
    assert running.read(CONFIG) == after


def test_uninstalling_leaves_another_program_of_the_same_name(pi):
    for name in (UNIT, "usr/local/bin/companion", "opt/companion/main.js", "var/lib/companion/theirs"):
        pi.write(name, "not ours")
    before = pi.files()
    pi.install("--uninstall", "--purge")
    assert pi.files() == before


def test_on_a_laptop_the_package_starts_the_service_and_opens_no_hotspot(pi):
    for name in ("etc/rpi-issue", CONFIG):
        (pi.root / name).unlink()
    assert "localhost:8413/panel/" in pi.install(ARCHITECTURE="amd64", DPKG_MAINTSCRIPT_NAME="postinst")
    assert (pi.service[0], list(pi.root.rglob("*.nmconnection"))) == ("active", [])
    assert {call.split()[3] for call in pi.calls if call.startswith("usermod")} == {"dialout", "audio"}


def test_install_sh_refuses_before_it_builds_and_a_dry_run_changes_nothing(pi):
    before, command = pi.files(), [PROJECT / "deploy/install.sh", "--root", pi.root]
    assert "32-bit" in pi.run(command, 2, {"ARCHITECTURE": "armhf"})
    assert "would build the package" in pi.run([*command, "--dry-run"], 0, {})
    assert pi.files() == before


@pytest.mark.slow
def test_the_images_recipe_gives_pi_gen_a_stage_with_the_package(tmp_path):
    shutil.copytree(PROJECT / "deploy/image", tmp_path / "deploy/image")
    pi_gen = tmp_path / "pi-gen"
    for folder in (tmp_path / "dist", pi_gen / "stage2"):
        folder.mkdir(parents=True)
    (pi_gen / "build.sh").write_text('#!/bin/bash\nsource "$2"; echo "$WPA_COUNTRY"; ls "${STAGE_LIST##* }"/00-*')
    (pi_gen / "build.sh").chmod(0o755)
    command = [tmp_path / "deploy/image/build.sh", pi_gen, "FR"]
    assert "make deb" in subprocess.run(command, capture_output=True, text=True).stderr
    (tmp_path / "dist/companion_1_arm64.deb").touch()
    assert subprocess.check_output(command, text=True).split()[:3] == ["FR", "00-run.sh", "companion.deb"]
