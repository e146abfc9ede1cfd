"""What `companion bench` measures. docs/figures.md gives the method."""
