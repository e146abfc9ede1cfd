"""Whatever stops the installer, it says why and what worked before still works."""

import fcntl
import os
import re
import shutil

import pytest

from tests.deploy.scratch import CONFIG, SETTINGS, STORE, UNIT

COPIES = "var/backups/companion"
# These only ask, and a failure is taken for a no.
QUESTIONS = ("dpkg", "df", "systemctl is-", "sudo -u _companion -- env -C {state}", "companion doctor")


def calls_of_a_whole_run(pi, tmp_path):
    """Numbered from 1. The Pi is left as it was."""
    shutil.copytree(pi.folder, tmp_path / "spare", symlinks=True)
    pi.install()
    questions = tuple(question.format(state=(pi.root / STORE).parent) for question in QUESTIONS)
    calls = [(number, call) for number, call in enumerate(pi.calls, 1) if not call.startswith(questions)]
    shutil.rmtree(pi.folder)
    (tmp_path / "spare").rename(pi.folder)
    return calls


@pytest.mark.slow
def test_a_failure_at_each_step_of_an_upgrade_leaves_the_old_version_running(running, tmp_path):
    running.new_version()
    running.write(CONFIG, running.read(CONFIG).replace("spi=on\ndtparam=i2c", "spi=off\ndtparam=i2c"))
    before = running.files(COPIES), running.service
    calls = calls_of_a_whole_run(running, tmp_path)
    assert len(calls) > 20
    for number, call in calls:
        said = running.install(status=1, FAIL_AT=str(number))
        assert "Failed while" in said, call
        assert (running.files(COPIES), running.service) == before, call

    last, _ = calls[-1]
    for signal in ("HUP", "TERM"):  # a lost connection and a shutdown, during the doctor
        running.install(status=1, FAIL_AT=str(last - 1), SIGNAL=signal)
        assert (running.files(COPIES), running.service) == before


@pytest.mark.slow
def test_a_failure_at_each_step_that_only_a_first_install_has_leaves_a_clean_card(pi, tmp_path):
    before = pi.files(COPIES), pi.service
    steps = re.compile(r"apt-get|useradd|companion settings --new|mv .*/current$|systemctl enable")
    calls = [(number, call) for number, call in calls_of_a_whole_run(pi, tmp_path) if steps.match(call)]
    assert len(calls) == 7
    for number, call in calls:
        (pi.notes / "packages").write_text("python3-venv\n")
        assert "Failed while" in pi.install(status=1, FAIL_AT=str(number)), call
        assert (pi.files(COPIES), pi.service) == before, call


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "options", "cause"),
    [
        (("", ""), ["--build", "tray"], "never overwritten"),
        (("var/lib/companion", "home/pi"), [], "may write only in"),
        (("the card", "elsewhere"), [], "is outside"),
    ],
)
def test_settings_that_do_not_fit_are_left_as_they_are(running, edit, options, cause):
    running.write(SETTINGS, running.read(SETTINGS).replace(*edit))
    before = running.files(), running.service
    assert cause in running.install(*options, status=1)
    assert (running.files(), running.service) == before
    assert "systemctl stop companion" not in running.calls


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("etc/os-release", "VERSION_CODENAME=bullseye\n", "(bullseye) is not supported"),
        ("etc/os-release", "VERSION_CODENAME=forky\n", "(forky) is not supported"),
        ("ARCHITECTURE", "armhf", "32-bit"),
        ("FREE_MB", "120", "Only 120 MB"),
        ("proc/cmdline", "overlayroot=tmpfs rootwait\n", "overlay"),
        (CONFIG, None, "Mount the boot partition"),
        (UNIT, "[Service]\n", "not put there by this installer"),
        ("opt/companion/main.js", "", "not put there by this installer"),
        ("var/lib/companion/theirs", "", "another program's"),
    ],
)
def test_a_system_that_is_not_supported_gets_one_line(pi, name, text, cause):
    if name.isupper():
        pi.env[name] = text
    elif text is None:
        (pi.root / name).rename(pi.folder / "gone")
    else:
        pi.write(name, text)
    before = pi.files()
    (line,) = pi.install(status=2).splitlines()
    assert cause in line
    assert pi.files() == before


def test_trixie_on_a_pi_5_is_supported(pi):
    pi.write("etc/os-release", "VERSION_CODENAME=trixie\n")
    pi.write("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.1\0")
    pi.install("--dry-run")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--build"], "needs a value"),
        (["--root="], "needs a value"),
        (["--root", "nowhere"], "no folder"),
        (["--purge"], "goes with --uninstall"),
        (["--force"], "no option --force"),
    ],
)
def test_options_that_will_not_do_get_one_line(pi, options, cause):
    (line,) = pi.install("--dry-run", *options, status=2).splitlines()
    assert cause in line


def test_a_link_out_of_the_scratch_root_is_not_followed(pi):
    (pi.root / "opt/companion").symlink_to(pi.home)
    assert "leads out of" in pi.install(status=2)
    assert not list(pi.home.iterdir())


def test_two_installers_do_not_run_at_once(pi):
    other = os.open(pi.root, os.O_RDONLY)
    fcntl.flock(other, fcntl.LOCK_EX)
    assert "Another install.sh" in pi.install(status=2)
    os.close(other)
