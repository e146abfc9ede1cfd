"""The copy of the store that an upgrade keeps."""

import shutil

import pytest

from companion.store.database import open_store
from tests.deploy.scratch import SETTINGS, STORE
from tests.harness import rig_in

BACKUPS = "var/backups/companion"
COPY, FIRST_RELEASES_COPY = "var/lib/companion/companion.before-upgrade.db", f"{BACKUPS}/store/companion.db"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["companion.db", "room 9.v2.sqlite", "games"])
def test_no_copy_outlives_an_erase(running, tmp_path, name):
    store = (running.root / STORE).with_name(name)
    running.write(SETTINGS, running.read(SETTINGS).replace("companion.db", name))
    with rig_in(tmp_path / "table") as rig:
        rig.begin()
        rig.table.power_off()
        shutil.copy(rig.path, store)
    running.write(FIRST_RELEASES_COPY, "")
    shutil.copy(store, running.root / FIRST_RELEASES_COPY)

    def holding_games():
        files = running.files().items()
        return {name for name, (_, data) in files if isinstance(data, bytes) and b"rare-species" in data}

    running.new_version()
    running.install()
    assert len(holding_games()) == 2
    with open_store(store) as opened:
        opened.erase(everything=True)
    assert holding_games() == set()


def test_the_services_user_makes_the_copy_and_no_link_is_followed(running):
    running.write("etc/shadow", "root's own")
    running.write(f"{STORE}-wal", "the last moves")
    for part in ("", "-wal"):
        (running.root / f"{COPY}{part}").symlink_to(running.root / "etc/shadow")
    running.new_version()
    running.install()
    texts = [running.read(name) for name in (COPY, f"{COPY}-wal", "etc/shadow")]
    assert texts == ["games and tags", "the last moves", "root's own"]
    copying = [call for call in running.calls if call.startswith("cp") and "before-upgrade" in call]
    assert len(copying) == 2
    assert all(f"sudo -u _companion -- env -C / {call}" in running.calls for call in copying)


@pytest.mark.slow
@pytest.mark.parametrize("has_log", [True, False])
def test_a_version_that_half_converts_the_store_and_will_not_start_is_taken_back(running, has_log):
    if has_log:
        running.write(f"{STORE}-wal", "the last moves")
    before = running.files(BACKUPS), running.service
    running.broken_version()
    assert "ran before, but does not start now" in running.install(status=1)
    assert (running.files(BACKUPS), running.service) == before


@pytest.mark.slow
def test_a_copy_that_cannot_be_put_back_is_kept(running):
    running.broken_version()
    running.install(status=1)
    number = next(n for n, call in enumerate(running.calls, 1) if call.startswith("mv") and "before-upgrade" in call)
    said = running.install(status=1, FAIL_AT=str(number))
    assert f"is in {running.root / COPY}" in said
    assert running.read(COPY) == "games and tags"


def test_a_purge_does_not_claim_a_store_that_lies_elsewhere(running):
    running.write(SETTINGS, 'store = "/srv/games.db"\n')
    said = running.install("--uninstall", "--purge")
    assert 'are not deleted. The settings had: store = "/srv/games.db"' in said
