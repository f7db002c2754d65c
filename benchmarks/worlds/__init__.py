"""Small survival worlds that can be won, and how many die in them."""
