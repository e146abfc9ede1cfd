"""The virtual table in a browser."""
