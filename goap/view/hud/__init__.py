"""Everything drawn over and around the world."""
