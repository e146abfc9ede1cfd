"""This game on the virtual table."""
