"""The limits that stop every search."""

from __future__ import annotations

import math
from time import perf_counter

import attrs

from goap.errors import ModelError
from goap.model.values import as_amount


@attrs.frozen
class Budget:
    """`max_nodes` expansions for each search, and `timeout` seconds for the whole call."""

    max_nodes: int
    timeout: float | None = None

    def __attrs_post_init__(self) -> None:
        if type(self.max_nodes) is not int or self.max_nodes < 1:
            raise ModelError(f"max_nodes must be a whole number, 1 or more, not {self.max_nodes!r}")
        if self.timeout is not None:
            as_amount(self.timeout, "the timeout")

    def deadline(self) -> float:
        """The reading of `perf_counter` at which a call that starts now must stop."""
        return math.inf if self.timeout is None else perf_counter() + self.timeout
