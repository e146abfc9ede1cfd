"""A seat's own page, for a phone. It knows no game, and shows whatever content it is given."""
