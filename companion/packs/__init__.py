"""Reads data files: packs, words and translations, and the text, tables, pictures and TOML that users write."""
