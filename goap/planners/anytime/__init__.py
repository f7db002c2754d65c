"""A good plan at once, and the cheapest in time."""

from goap.planners.anytime.planner import AnytimePlanner

__all__ = ["AnytimePlanner"]
