"""The game interface, its defaults, and the referee that runs any game."""
