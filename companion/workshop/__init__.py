"""Tools that get a new table to work: learning its wiring, and finding what is wrong with it."""
