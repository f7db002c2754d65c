"""Ways to skip states, or a whole search, without losing a cheapest plan."""
