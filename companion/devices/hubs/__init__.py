"""The host's end of the Pico hubs. Only `ports` and `flashing` do any I/O."""
