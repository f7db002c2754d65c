"""Writing a `Problem` as ground PDDL with the same cheapest cost. It needs no extra."""
