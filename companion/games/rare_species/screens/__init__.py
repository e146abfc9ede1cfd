"""What the table may see, and the screens and choices that are made from it."""
