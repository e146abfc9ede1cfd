"""Makes the manual in hardware/ from the layout and the pin definitions: parts, pins, power, diagrams and steps."""
