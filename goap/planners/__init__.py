"""Ways of turning a `Problem` into a `Plan`."""

from goap.planners.anytime import AnytimePlanner
from goap.planners.astar import AStarPlanner
from goap.planners.exhaustive import ExhaustivePlanner
from goap.planners.needs import NeedsPlanner
from goap.planners.protocol import Planner
from goap.planners.shortcut import plan
from goap.planners.sliced_search import Search

__all__ = [
    "AStarPlanner",
    "AnytimePlanner",
    "ExhaustivePlanner",
    "NeedsPlanner",
    "Planner",
    "Search",
    "plan",
]
