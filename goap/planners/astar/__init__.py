"""Forward A* over states packed into integers.

Read `search`, `state_space`, `heuristics/landmarks` and `planner`. `compile` builds their bit
masks. `pruning`, `unsolvability`, `escalation` and the other heuristics can be skipped.
"""

from goap.planners.astar.planner import AStarPlanner

__all__ = ["AStarPlanner"]
