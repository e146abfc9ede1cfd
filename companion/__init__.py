"""A referee for real board games. No Python name in this package is public."""
