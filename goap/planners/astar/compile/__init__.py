"""Compiling the relevant part of a problem into bit masks. Start with `domain`."""
