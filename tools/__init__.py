"""Commands for contributors: the translator, the gallery of screens and screenshots."""
