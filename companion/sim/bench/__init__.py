"""What `companion bench` measures. docs/speed.md gives the method."""
