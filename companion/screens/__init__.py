"""From prompts to words and pixels."""
