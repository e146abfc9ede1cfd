"""What a Rare Species pack must hold."""

from dataclasses import dataclass

from companion.contract.pack import Pack, Row
from companion.contract.pack_form import Findings, picture_in
from companion.games.rare_species.rules import SPECIES, Species


@dataclass(frozen=True)
class Animal:
    """Any of these may be empty."""

    name: str
    picture: str
    fact: str


def read_animals(pack: Pack) -> dict[Species, Animal]:
    findings = Findings()
    animals = survey(pack, findings)
    findings.raise_any()
    return animals


def survey(pack: Pack, findings: Findings) -> dict[Species, Animal]:
    """Reads on past each mistake."""
    animals: dict[Species, Animal] = {}
    rows = pack.tables.get("species", ())
    for row in rows:
        number, picture = findings.attempt(0, _new_number, row, animals), findings.attempt("", picture_in, row)
        if number:
            animals[number] = Animal(row.cells.get("name", ""), picture, row.cells.get("fact", ""))
    if len(rows) < len(SPECIES):
        missing = ", ".join(str(species) for species in SPECIES if species not in animals)
        findings.in_file("species.csv", f"it has no animal numbered {missing}. Add a row for each.")
    return animals


def _new_number(row: Row, taken: dict[Species, Animal]) -> Species:
    number = row.need("number")
    if len(taken) == len(SPECIES):
        raise row.error(f"the game has {len(SPECIES)} animals, and this is one more. Remove a row.")
    if not number.isdecimal() or int(number) not in SPECIES or int(number) in taken:
        raise row.error(f"the number {number!r} will not do. Use each of 1 to {len(SPECIES)} once.")
    return int(number)
