"""The game in table scripts."""
