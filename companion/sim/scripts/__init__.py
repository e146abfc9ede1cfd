"""Table scripts: what hands do at a table, a line a step."""
