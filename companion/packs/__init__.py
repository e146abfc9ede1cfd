"""Reads data files: packs, layouts and words."""
