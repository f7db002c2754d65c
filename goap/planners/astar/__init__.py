"""A* over states."""

from goap.planners.exhaustive import ExhaustivePlanner as AStarPlanner

__all__ = ["AStarPlanner"]
