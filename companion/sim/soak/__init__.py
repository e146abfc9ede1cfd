"""Many games by simulated people, each compared with their own account of it."""
