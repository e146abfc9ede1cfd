"""The game on the record's page."""
