"""Games and tags, in SQLite."""
