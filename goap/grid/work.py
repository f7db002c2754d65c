"""Work on a map that can stop and go on, counted in a planner's nodes so that runs repeat."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

_Result = TypeVar("_Result")

Work: TypeAlias = Generator[int, None, _Result]
"""Yields the nodes that it has spent since it last did, and returns its result."""

CELLS_PER_NODE = 4
"""The cells searched for one node. With it, 500 nodes fit in a frame on a 512 x 512 map."""
