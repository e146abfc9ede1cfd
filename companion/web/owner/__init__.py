"""The owner's page: enrolling a box, and naming what is in it."""
