"""Many games by simulated players, each compared with their own account of it."""
