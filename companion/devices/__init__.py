"""Drivers for the real parts. No other layer imports a hardware library."""
