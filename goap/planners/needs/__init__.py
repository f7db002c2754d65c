"""The need-driven planner: it ranks goals, rates ways and objects, and builds one queue."""

from goap.planners.needs.planner import NeedsPlanner

__all__ = ["NeedsPlanner"]
