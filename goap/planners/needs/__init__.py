"""Means-ends analysis under a ranking by urgency. Read `planner`, `queue`, then `means_ends`."""

from goap.planners.needs.planner import NeedsPlanner

__all__ = ["NeedsPlanner"]
