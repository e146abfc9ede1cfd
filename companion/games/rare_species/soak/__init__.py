"""The people who play this game in a soak. They know the rules from the manual, and import none of their code."""
