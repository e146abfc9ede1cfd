"""From single readings to what lies where."""
