"""Turns prompts into words, pixels and speech."""
