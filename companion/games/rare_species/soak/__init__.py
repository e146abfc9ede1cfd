"""This game's players in a soak. They know the rules from the manual, and import none of the code that they check."""
