"""This game on paper."""
