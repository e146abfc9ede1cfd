"""The store: games, boxes, tags and a kiosk's results, in one SQLite file."""
