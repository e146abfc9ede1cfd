"""Tag lists: every box and tag as one CSV table, to take to a new SD card."""
