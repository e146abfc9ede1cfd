"""Prints any game as PDFs, and a build as a manual with drawings."""
