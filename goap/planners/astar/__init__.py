"""A* over packed states.

`relevance` finds what can matter to a goal, and `domain` compiles that much, once. For each
search, `space` joins a domain to a problem, and `search` walks it, guided by a `heuristic`.
"""

from goap.planners.astar.planner import AStarPlanner

__all__ = ["AStarPlanner"]
