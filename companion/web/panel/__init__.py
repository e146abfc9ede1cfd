"""The page that is the table's screen and buttons, and that leads a new box through its set-up."""
