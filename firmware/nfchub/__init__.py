"""Reading NFC tags with RC522 chips, and a hub of twelve of them, on MicroPython and CPython."""
