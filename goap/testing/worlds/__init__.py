"""Holding a whole game to the laws of the runtime, through the public API alone."""
