"""A survival world whose agents eat, drink, sleep, flee and fight by plan."""
