"""Settings, layouts, wiring and tag lists."""
