"""Reading taps, presses and phones."""
