"""`companion pack new --from`: a box that was learned with the buttons grows into a pack."""

import pytest

from companion.catalog import box_from
from companion.cli import main
from companion.contract.journal import Shelved, Tagged
from companion.contract.own_box import CardKind, as_draft
from companion.store.archive import Archive
from companion.store.database import open_store
from tests.harness import rig_in
from tests.packs.folders import OURS, begun, cells_of, ring, said

KINDS = [CardKind(f"pile-{n}", deck="equipment" if n < 7 else "remedy", copies=2) for n in range(2, 13)]
PILES = OURS["endangered"].kind.editor.pack([CardKind("pile-1", "=Rope", "26E9", deck="equipment", copies=2), *KINDS])
OWN = Shelved("endangered.own-1", "endangered", "Attic", PILES, own=True)
TAGS = [Tagged(OWN.id, f"pile-{n}-{copy}", f"04{n:04x}{copy:02x}") for n in range(1, 13) for copy in (1, 2)]


def stored(folder, *writes):
    with open_store(folder / "store.db") as store:
        store.commit(writes)
    return folder / "store.db"


def new(store, box=OWN.id, game="endangered"):
    return main(["pack", "new", game, str(store.parent / "attic"), "--from", box, "--store", str(store)])


def test_a_learned_box_becomes_a_pack_with_its_names_and_tags(tmp_path, capsys):
    assert new(store := stored(tmp_path, OWN, *TAGS)) == 0
    assert "Moved 24 tags from endangered.own-1 to pack-attic" in capsys.readouterr().out
    box = box_from(tmp_path / "attic")
    assert (box.label, cells_of(box.pack)) == ("Attic", cells_of(PILES))
    assert set(Archive(store).shelf().tags) == {Tagged(box.id, tag.card, tag.uid) for tag in TAGS}
    assert main(["enrol", "--list", "--store", str(store), "--pack", str(tmp_path / "attic")]) == 0
    assert "pack-attic 24 of 24 ready" in " ".join(capsys.readouterr().out.split())
    assert (tmp_path / "attic" / "squares.csv").read_text("utf-8-sig").startswith("track,number")


def test_a_copy_of_a_pack_brings_its_pictures(tmp_path):
    ring().save(begun(tmp_path / "zoo", "rare-species") / "ring.png")
    (tmp_path / "zoo" / "species.csv").write_text("\n".join(["name,picture", *(f"{n},ring" for n in "abcdefghijkl")]))
    copy = Shelved("rare-species.copy-2", "rare-species", "", box_from(tmp_path / "zoo").pack)
    assert new(stored(tmp_path, copy, Tagged(copy.id, "male-1", "04000001")), copy.id, "rare-species") == 0
    assert said(tmp_path / "attic") == []
    assert len(box_from(tmp_path / "attic").pack.pictures) == 1


@pytest.mark.parametrize(
    ("write", "box", "cause"),
    [
        (OWN, "endangered.own-2", "Use one of: endangered.own-1"),
        (Shelved(OWN.id, OWN.game, "", as_draft(PILES), own=True), OWN.id, "not all learned yet"),
        (Tagged("pack-attic", "tent-1", "04ffffff"), OWN.id, "already has tags for pack-attic"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, capsys, write, box, cause):
    before = Archive(store := stored(tmp_path, OWN, *TAGS, write)).shelf()
    assert new(store, box) == 2
    assert cause in capsys.readouterr().err
    assert Archive(store).shelf() == before
    assert not (tmp_path / "attic").exists()


def test_the_tags_stay_if_the_folder_is_taken(tmp_path):
    begun(tmp_path / "attic")
    assert new(store := stored(tmp_path, OWN, *TAGS)) == 2
    assert set(Archive(store).shelf().tags) == set(TAGS)


def test_an_open_game_keeps_its_tags(tmp_path, capsys):
    with rig_in(tmp_path) as rig:
        rig.new_game(game="rare-species")
    assert new(rig.path, "rare-species", "rare-species") == 2
    assert "is still open" in capsys.readouterr().err
