"""Endangered, a set-collecting race for two to eight."""

from companion.games.endangered.game import Endangered

GAME = Endangered
