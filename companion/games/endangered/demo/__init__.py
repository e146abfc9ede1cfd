"""The game on a virtual table."""
