"""Runs any game at a real table. Nothing here names a card, a place or a rule."""
