"""The things in a shop. They announce their changes, and know nothing of jobs or people."""
