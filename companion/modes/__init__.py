"""The device's modes. Each is a small state machine that takes taps and presses, and fills the screen."""
