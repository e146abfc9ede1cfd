"""Reading NFC tags with RC522 chips, on MicroPython and CPython."""
