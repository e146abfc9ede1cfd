"""The columns of a Rare Species pack, and what to tell its owner about it."""

from collections.abc import Iterator

from companion.contract.pack import Pack, Problem
from companion.contract.pack_form import Cell, CellScreens, Findings, PackForm, Table, duplicate_names
from companion.contract.prompt import Art, Die, Icon, Map, Prompt, verbatim
from companion.games.rare_species.notices import word
from companion.games.rare_species.pack import survey

SPECIES = Table(
    "species",
    {"number": Cell.NUMBER, "name": Cell.TEXT, "picture": Cell.PICTURE, "fact": Cell.TEXT},
    required=("name",),
    numbered=True,
)


def check(pack: Pack) -> list[Problem]:
    findings = Findings()
    survey(pack, findings)
    return [*findings.problems, *duplicate_names(pack.tables.get("species", ()), "name")]


def cell_screens(pack: Pack) -> Iterator[CellScreens]:
    for row in pack.tables.get("species", ()):
        name, art, untitled = verbatim(row.cells["name"]), Art(row.cells["picture"] or "1F43E"), verbatim("")
        female = word("face.female", name=name)
        tightest = (
            Prompt(female),
            Prompt(untitled, (art, Icon.FEMALE, female)),
            Prompt(untitled, (Die(6), Icon.HOP, art, name)),
            Prompt(untitled, (art, name, Icon.TAP)),
            Prompt(untitled, (Map(), word("deal.after", name=name))),
            Prompt(untitled, (Icon.TICK, art, name)),
        )
        yield CellScreens(row, "name", tightest)
        yield CellScreens(row, "fact", (Prompt(female, (art, verbatim(row.cells["fact"]))),))


FORM = PackForm((SPECIES,), check, cell_screens)
