import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.config import settings as module
from companion.config.settings import KEYS, OLEDS, Settings, as_toml, load_settings
from companion.contract.errors import CompanionError
from companion.devices.oled import CONTROLLERS

CLEAN = """\
build = "tray+track"
store = "données/games.db"
oled = "sh1106"
ports = ["/dev/hub-a", "/dev/hub-b"]
page_port = 9000  # for the record
sound = false
packs = [
    "mine",
]
neighbour_mm = 82.5
"""
TYPED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "capital keys": lambda text: re.sub(r"(?m)^\w+", lambda key: key[0].upper(), text),
    "capital values": lambda text: (
        text.replace("tray+track", "Tray + Track").replace("sh1", "SH1").replace("fal", "Fal")
    ),
    "hyphens": lambda text: text.replace("_", "-"),
    "spaces in keys": lambda text: text.replace("_", " "),
    "camel case": lambda text: text.replace("page_port", "pagePort"),
    "curly quotes": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text),
    "curly single quotes": lambda text: re.sub('"(.*?)"', "\u2018\\1\u2019", text),
    "quoted numbers": lambda text: re.sub("(9000|82.5|false)", r'"\1"', text),
    "no quotes": lambda text: re.sub('= "(.*)"', r"= \1", text),
    "units and words": lambda text: text.replace("82.5", "82.5 mm").replace("false", "off"),
    "indents and hard spaces": lambda text: "\t" + text.replace("\n", "  \n\n\t").replace(" = ", "\u00a0=\u00a0"),
    "one folder, with no brackets": lambda text: re.sub(r'\[\s+"mine",\s+\]', '"mine"', text),
    "copied with its fence": lambda text: f"```toml\n{text}```\n",
    "a heading": lambda text: f"[Companion]\n{text}",
    "a line said twice": lambda text: f'{text}oled = "sh1106"\n',
}


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "s.toml")

    return load


@pytest.fixture
def meant(tmp_path):
    return Settings(
        build="tray+track",
        store=tmp_path / "données/games.db",
        oled="sh1106",
        ports=("/dev/hub-a", "/dev/hub-b"),
        page_port=9000,
        sound=False,
        packs=(tmp_path / "mine",),
        neighbour_mm=82.5,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_encoding_gives_the_same_settings(load, meant, encoding):
    assert load(CLEAN, encoding) == meant


@pytest.mark.parametrize("way", TYPED)
def test_any_way_of_typing_gives_the_same_settings(load, meant, way):
    assert TYPED[way](CLEAN) != CLEAN
    assert load(TYPED[way](CLEAN)) == meant


def test_every_mistake_is_named_at_once_with_its_line(load):
    with pytest.raises(CompanionError) as refusal:
        load('biuld = "tray"\n\noled = "sh1160"\npacks = ["a" "b"]\nsound = ture\nhello\npage_port = 70000\n')
    lines = [line.partition("s.toml, ")[2] for line in str(refusal.value).splitlines()]
    assert [line.partition(":")[0] for line in lines] == [f"line {number}" for number in (1, 3, 4, 5, 6, 7)]
    assert [line.partition("Did you mean ")[2] for line in lines] == ["build?", "sh1106?", "", "true?", "", ""]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('build = "pad"\nBuild = "tray"', "also set on line 1"),
        ("page_port = 8,413", "plain digits"),
        ("page_port = 8.413", "plain digits"),
        ("page_port = true", "no port"),
        ("neighbour_mm = 1,200", "not a distance"),
        ("neighbour_mm = nan", "not a distance"),
        ('packs = "a, b"', "one path or several"),
        ('store = "C:\\Users\\me"', "Write / for each"),
        ('store = "games\\new.db"', "not a path"),
        ('store = "C:/games.db"', "on Windows"),
        ("store =", "Give one"),
        ('listen = "0.0.0.0:80"', "no port"),
        ('[hubs]\nports = ["a"]', "no sections"),
        ('packs = ["a",\nsound = 7', "line 2: sound"),
        ("# " * 60_000, "longer than"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_ambiguous_is_refused_with_its_cause(load, text, cause):
    with pytest.raises(CompanionError, match=cause):
        load(text)


def test_a_quote_or_a_hash_in_a_name_is_kept(load, tmp_path):
    assert load('packs = ["Zoë\u2019s #1"]').packs == (tmp_path / "Zoë\u2019s #1",)


@pytest.mark.slow
@given(st.lists(st.sampled_from([*KEYS, *"=[]{}\"'\n#,.~\\1 ", " = ", "true", "1e999", "9" * 5000]), max_size=12))
def test_any_text_gives_settings_or_a_plain_refusal(tmp_path_factory, pieces):
    file = tmp_path_factory.getbasetemp() / "any.toml"
    file.write_text("page_port = " + "".join(pieces))
    try:
        load_settings(file)
    except CompanionError as error:
        assert str(error).startswith(str(file))  # noqa: PT017


def test_the_first_file_found_is_the_one(tmp_path, monkeypatch):
    files = [tmp_path / name for name in ("etc.toml", "companion/settings.toml", "variable.toml", "flag.toml")]
    files[1].parent.mkdir()
    monkeypatch.setattr(module, "SYSTEM_FILE", files[0])
    monkeypatch.setattr(module, "user_file", lambda: files[1])
    monkeypatch.delenv("COMPANION_SETTINGS")
    assert load_settings() == Settings()
    for number, file in enumerate(files):
        file.write_text(f"page_port = {number}")
        if file is files[2]:
            monkeypatch.setenv("COMPANION_SETTINGS", str(file))
        assert load_settings(file if file is files[3] else None).page_port == number
    files[2].unlink()
    with pytest.raises(CompanionError, match="No such file"):
        load_settings()


def test_tests_never_read_the_users_settings(tmp_path_factory):
    assert load_settings().file.is_relative_to(tmp_path_factory.getbasetemp())
    assert Path(os.environ["COMPANION_LOCKS"]).is_relative_to(tmp_path_factory.getbasetemp())


def test_printed_settings_are_toml_and_read_back_the_same(load, meant):
    assert tomllib.loads(as_toml(Settings())) == {}
    assert tomllib.loads(as_toml(meant))["page_port"] == 9000
    assert load(as_toml(meant)) == meant


def test_each_commented_default_can_be_switched_on(load, tmp_path):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", as_toml(Settings()))
    assert tomllib.loads(text).keys() == KEYS.keys() == {field.name for field in fields(Settings)} - {"file"}
    assert load(text) == Settings(speech=True, layout=tmp_path / "layout.toml", neighbour_mm=100)


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs/reference/settings.md").read_text(encoding="utf-8")
    table = manual.partition("## Keys")[2].partition("\n## ")[0]
    assert re.findall(r"(?m)^\| `(\w+)` ", table) == list(KEYS)


def test_the_oleds_are_those_that_can_be_driven():
    assert OLEDS == CONTROLLERS


def test_a_short_file_in_windows_1252_is_not_taken_for_another_alphabet(tmp_path):
    (file := tmp_path / "settings.toml").write_text('packs = ["Ñandú"]\n', "cp1252")
    assert load_settings(file).packs == (tmp_path / "Ñandú",)
