"""Admissible heuristics. `landmarks` is the default, and the rest serve `escalation`."""
