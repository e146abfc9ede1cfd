"""Drawings of the mat and its pieces, for pages and for paper."""
