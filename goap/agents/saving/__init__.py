"""Saved games: a world as plain JSON data, and back. `format` lists all that a save holds."""
