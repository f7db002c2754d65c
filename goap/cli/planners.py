"""The planners that `--planner` can name."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from goap.planners import AnytimePlanner, AStarPlanner, ExhaustivePlanner, NeedsPlanner, Planner

PLANNERS: Mapping[str, Callable[..., Planner]] = {
    "astar": AStarPlanner,
    "needs": NeedsPlanner,
    "exhaustive": ExhaustivePlanner,
    "anytime": AnytimePlanner,
}
DEFAULT_PLANNER = "astar"

planner_option = click.option(
    "--planner",
    type=click.Choice(list(PLANNERS), case_sensitive=False),
    default=DEFAULT_PLANNER,
    show_default=True,
    help="The planner to use.",
)


def make_planner(name: str, **limits: Any) -> Planner:
    """A new planner. A limit of None leaves the planner's own default in place."""
    return PLANNERS[name](**{key: limit for key, limit in limits.items() if limit is not None})
