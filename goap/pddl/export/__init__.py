"""Writing a `Problem` as ground PDDL with the same cheapest cost. It needs no extra.

An action is written once for each place that its walk may start from. Strings and enums get a
predicate for each value, and numbers, with their bounds and needs, become numeric fluents. The rule
on needs is left out if A* has to break it.
"""
