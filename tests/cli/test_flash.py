"""The real mpremote, on a pty to the real MicroPython, with a folder for the Pico's flash."""

import re
from importlib.resources import files

import pytest
from serial import Serial

from companion.cli import main
from companion.devices.hubs import flashing
from nfchub.protocol import FROM_HUB, Hello, decode, encode
from tests.nfchub.unix_pico import FIRMWARE, STANDINS, unix_pico


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(flashing, "RETRY_S", 0)


@pytest.mark.slow
def test_a_pico_flashed_again_boots_with_its_new_name(tmp_path, capsys, monkeypatch):
    with unix_pico(STANDINS / "raw_repl.py", folder=tmp_path) as pico:
        assert main(["flash", "1", "--port", pico.path]) == 0
        monkeypatch.setattr(flashing, "find_picos", lambda: [pico.path])
        assert main(["flash", "3"]) == 0
    assert re.search("(?s)was hub 1, and is now hub 3.*  12  track-8\n", capsys.readouterr().out)
    for module in (FIRMWARE / "nfchub").glob("*.py"):
        assert (tmp_path / "nfchub" / module.name).read_bytes() == module.read_bytes()
    with unix_pico("main.py", folder=tmp_path) as pico, Serial(pico.path, timeout=10) as port:
        port.write(encode(Hello(1)))
        port.readline()
        assert decode(port.readline().strip(), FROM_HUB).name == "3"


def files_in(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "project",
    [
        {"main.py": b"# M\xe9t\xe9o\nimport weather\n", "weather.py": b""},
        {"boot.py": b"import clock\n"},
        {"main.py": b'from nfchub.pico import main\n\nmain("1")\nblink()\n'},
    ],
)
def test_a_pico_with_another_project_is_refused_by_name(tmp_path, capsys, project):
    for name, content in project.items():
        (tmp_path / name).write_bytes(content)
    with unix_pico(STANDINS / "raw_repl.py", folder=tmp_path) as pico:
        assert main(["flash", "1", "--port", pico.path]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert all(word in line for word in (*project, pico.path, "--force"))
    assert files_in(tmp_path) == project


@pytest.mark.slow
def test_force_replaces_only_main_py_and_is_needed_only_once(tmp_path):
    (tmp_path / "main.py").write_text("import weather\n")
    (tmp_path / "rain.csv").write_text("3\n")
    with unix_pico(STANDINS / "raw_repl.py", folder=tmp_path) as pico:
        assert main(["flash", "1", "--port", pico.path, "--force"]) == 0
        assert main(["flash", "2", "--port", pico.path]) == 0
    assert 'main("2")' in (tmp_path / "main.py").read_text()
    assert (tmp_path / "rain.csv").read_text() == "3\n"


@pytest.mark.parametrize(
    ("hub", "picos", "cause"),
    [("5", [], "no hub called '5'"), ("1", [], "No Pico"), ("1", ["a", "b"], "--port"), ("1", ["a"], "Cannot flash")],
)
def test_what_cannot_be_flashed_gets_one_line(tmp_path, capsys, monkeypatch, hub, picos, cause):
    monkeypatch.setattr(flashing, "find_picos", lambda: [str(tmp_path / name) for name in picos])
    assert main(["flash", hub]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_hubs_are_named_and_wired_as_in_the_owners_layout(tmp_path, capsys, monkeypatch):
    ours = (files("companion.config") / "layout.toml").read_text(encoding="utf-8")
    (tmp_path / "board.toml").write_text(ours.replace("\n4 = [", "\nwest = ["), encoding="utf-8")
    monkeypatch.setattr(flashing, "flash", lambda name, port, force: print("flashing", name))
    assert main(["flash", "west", "--layout", str(tmp_path / "board.toml")]) == 0
    assert re.search("(?s)flashing west.*1  yellow-5", capsys.readouterr().out)
