"""The real parts: the only importers of hardware libraries."""
