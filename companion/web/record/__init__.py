"""The record: a read-only page of the game as it stands and, once it may be opened, of every move."""
