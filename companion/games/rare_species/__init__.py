"""Rare Species, a memory game for one to four."""

from companion.games.rare_species.game import RareSpecies

GAME = RareSpecies
