"""The pages. The files here are what they share, and each folder is one page."""
