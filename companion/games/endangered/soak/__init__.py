"""Simulated players for a soak, with a model of the rules of their own. They never import the game's."""
