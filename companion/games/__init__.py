"""A folder a game, holding everything that names it."""
