"""Random small games, held to the laws of the runtime."""
