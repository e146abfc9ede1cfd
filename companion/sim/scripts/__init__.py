"""Table scripts, which say line by line what hands do at a table."""
