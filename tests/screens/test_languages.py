"""The catalogues, and what becomes of a text that they lack or get wrong."""

import re
import subprocess
import sys

import polib
import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.contract.language import ENGLISH, PACK_TEXT
from companion.contract.prompt import as_typed, message, verbatim
from companion.packs import languages
from companion.printing.paper import PAPERS
from companion.printing.pdf_maker import PdfMaker
from companion.screens.lettering import width_px, wrap
from companion.screens.words import Words
from companion.station import words_for
from tests.harness import records
from tools import translator

OTHERS = [language for language in languages.languages() if language != ENGLISH]
FRENCH = words_for(shipped_boxes(), "fr")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Installs a catalogue as the only one."""
    monkeypatch.setattr(languages, "PACKAGE", tmp_path)
    monkeypatch.setattr(languages, "COMMON", tmp_path)
    (tmp_path / "games").mkdir()
    (tmp_path / "languages").mkdir()

    def install(text):
        (tmp_path / "languages" / "de.po").write_bytes(text.encode() if isinstance(text, str) else text)
        languages.languages.cache_clear()
        languages.translation.cache_clear()
        return Words([{"hello": "Hello {name}"}], languages.translation).in_language("de")

    yield install
    languages.languages.cache_clear()
    languages.translation.cache_clear()


@pytest.mark.parametrize("language", OTHERS)
def test_no_text_lacks_a_translation_and_placeholders_agree(language):
    """`python -m tools.translator fr` brings the catalogues up to date."""
    sources = translator.sources()
    files = {languages.catalogue_path(folder, language): wanted for folder, wanted in sources.items()}
    assert [fault for file, wanted in files.items() for fault in translator.faults(file, wanted)] == []
    # Both games' catalogues are read into one, so a text that they share must be the same in each.
    said = languages.translation(language)
    entries = [entry for file in files for entry in languages.read_catalogue(file).translated_entries()]
    assert [entry.msgid for entry in entries if said[entry.msgctxt, entry.msgid] != entry.msgstr] == []


def test_french_keeps_its_punctuation_with_its_words():
    texts = languages.translation("fr").values()
    assert [text for text in texts if re.search(r"[^\u00a0][?!»]|« |[\w }] ?:\s", text)] == []
    assert wrap("aa bb\u00a0?", width_px("aa bb")) == ["aa", "bb\u00a0?"]


def test_a_word_too_wide_for_its_line_is_broken_at_a_hyphen():
    assert wrap("Nouvelle-Zélande", 60) == ["Nouvelle-", "Zélande"]
    assert wrap("Nouvelle-Zélande", 128) == ["Nouvelle-Zélande"]


@pytest.mark.parametrize("language", OTHERS)
def test_each_pamphlet_names_its_kinds_as_their_cards_do(language):
    text, tables = words_for([], language).pack_text, shipped_boxes()[1].pack.tables
    names = {row.cells["id"]: text(row.cells["name"]).lower() for row in tables["cards"]}
    for row in tables["pamphlets"]:
        story = " ".join(text(row.cells[column]) for column in ("about", "trip", "threats", "help")).lower()
        for kind in f"{row.cells['equipment']} {row.cells['remedies']}".split():
            # Of "nets and traps", either will do.
            ways = names[kind].split()[::2] if kind == "traps" else [names[kind]]
            assert any(re.search(rf"\b{way}\b", story) for way in ways), (row.cells["id"], kind)


def test_shipped_names_are_translated_and_an_owners_own_are_not():
    said = [FRENCH.say(verbatim(text)) for text in ("Tiger", "Hedgehog", "Pair 7", "Tigger {0}", "Table 3")]
    assert said == ["Tigre", "Hérisson", "Couple 7", "Tigger {0}", "Table 3"]
    assert FRENCH.say(as_typed("Tiger")) == FRENCH.in_language(ENGLISH).say(verbatim("Tiger")) == "Tiger"


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Hallo {name}"', "Hallo Ada"),
        ('msgctxt "hello"\nmsgid "Goodbye {name}"\nmsgstr "Tschüss {name}"', "Hello Ada"),
        ('#, fuzzy\nmsgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Hallo {name}"', "Hello Ada"),
        ('msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr ""', "Hello Ada"),
        ('msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Hallo {nom}"', "Hello Ada"),
        ('msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Hallo {name"', "Hello Ada"),
        ('msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Hallo {name.upper} {name:d}"', "Hello Ada"),
        ("not a catalogue", "Hello Ada"),
        (b'msgctxt "hello"\nmsgid "Hello {name}"\nmsgstr "Gr\xfc\xdf dich"', "Hello Ada"),
    ],
)
def test_one_file_adds_a_language_and_what_is_stale_or_broken_falls_back_to_english(installed, entry, said):
    assert installed(entry).say(message("hello", name="Ada")) == said
    assert languages.languages() == ("en", "de")


def test_updating_keeps_translations_and_marks_those_whose_english_changed(tmp_path):
    file, old = tmp_path / "de.po", [("a", "One"), ("b", "Two"), ("gone", "Gone"), (PACK_TEXT, "Cat")]
    translator.update(file, "de", dict.fromkeys(old, ""))
    catalogue = polib.pofile(str(file))
    for entry, german in zip(catalogue, ("Eins", "Zwei", "Weg", "Katze"), strict=True):
        entry.msgstr = german
    catalogue.save()
    wanted = dict.fromkeys([("a", "One"), ("b", "Three"), (PACK_TEXT, "Dog")], "")
    for _ in range(2):
        translator.update(file, "de", wanted)
    kept = [(entry.msgid, entry.msgstr, entry.fuzzy, bool(entry.obsolete)) for entry in polib.pofile(str(file))]
    assert kept == [
        ("One", "Eins", False, False),
        ("Three", "Zwei", True, False),
        ("Dog", "", False, False),
        ("Cat", "Katze", False, True),
    ]
    assert list(translator.faults(file, wanted)) == ["missing or fuzzy: b: Three", "missing or fuzzy: pack: Dog"]


def test_a_script_in_french_plays_the_same_game():
    script = "game rare-species\n{}start\nroll 3\n"
    english, french = (records(script.format(line))[-1] for line in ("", "language fr\n"))
    assert french["screen"][0] == "Rouge: Avance de 3"
    assert (french["state"], french["public"]) == (english["state"], english["public"])
    with pytest.raises(CompanionError, match="language"):
        records(script.format("language xx\n"))


@pytest.mark.slow
def test_an_english_table_never_loads_the_catalogue_library():
    code = "import sys, companion.cli.run, companion.station as s; s.words_for([]); sys.exit('polib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("box", shipped_boxes(), ids=lambda box: box.id)
def test_every_printed_text_has_room(box, language):
    printed = PdfMaker(box, box.pack, PAPERS["letter"], language=language).everything(load_layout("tray"))
    assert [warning for one in printed for warning in one.warnings] == []
    assert all(one.file.endswith(f"-letter-{language}.pdf") for one in printed)


def test_french_that_is_read_aloud_spells_out_what_the_voice_would_get_wrong():
    """espeak-ng says "12 h" as "douze ache", "5 min" as "cinq main" and "1/6" as "un six"."""
    entries = [entry for folder in translator.sources() for entry in polib.pofile(folder / "languages" / "fr.po")]
    aloud = [entry.msgstr for entry in entries if entry.msgctxt == "pack" or entry.comment == "On the OLED."]
    assert len(aloud) > 500
    assert [text for text in aloud if re.search(r"[0-9}]\s(h|min)\b|\{number\}/", text)] == []
