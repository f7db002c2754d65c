"""The work that the things give rise to, and who is called to it."""
