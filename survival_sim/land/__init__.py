"""What is on the map, and how creatures find their way over it."""
