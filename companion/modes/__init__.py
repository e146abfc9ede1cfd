"""What the device is doing, each a small state machine."""
