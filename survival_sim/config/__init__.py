"""What a scenario file describes: its settings and its map."""
