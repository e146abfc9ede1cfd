"""Readers that plug into USB and serve as the pad: PC/SC, a PN532 on a serial port, and the kind that types."""
