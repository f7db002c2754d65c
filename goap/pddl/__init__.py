"""PDDL, in and out. Nothing is imported here, as `unified-planning` is an optional extra."""
