"""The state of one viewing: speed, playback, selection, chart history and keys."""
