"""A search that is spread over frames.

Planning is one generator, which yields two kinds of thing:

- A plain number is a pause in other work, such as compiling. It is the work done since the last
  pause, in roughly microseconds, counted and never timed. It is not a node.
- A tuple, or None, comes before each expansion, and counts as one node.

An anytime search also yields each better `Plan`, which becomes `Search.best`.

So a function that may take long is a `pausing.Pausable`: it yields a number about every `STRIDE`
of work, and its caller writes `result = yield from function(...)`, or `finish(function(...))` if it
cannot pause. Code that steps a search by `next` passes numbers on and does not count them.

A table that is slow to build is a `pausing.BuiltInSteps`. `yield from cache.compiled(query, ...)`
gives a `Compiled`, and `yield from compiled.table_in_steps(Table)` one of its tables. Either keeps
half-done work for the next search that asks.

A search takes a node's successors from `StateSpace.expansion`, adds its tables to `StateSpace.held`
to have them freed in steps, and swaps a dict that grows `LARGE` for `StateSpace.shard`. A heuristic
adds its work to `StateSpace.work_per_move`, and raises `pausing.NotReady` if one call may be long.
"""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

from goap.errors import ModelError
from goap.model import NoPlan, Plan
from goap.model.values import as_amount
from goap.planners.goal_order import Planning

WORK_PER_NODE = 20
"""Other work that a world's budget counts as one node: about what a middling expansion takes."""


class Outdated(ModelError):
    """A user's function gave two answers to one question, as it may if it reads a live world."""


class Search:
    """Made by a planner's `start`. Give it slices with `run` until that returns a result.

    The result is as good as that of a single call of `plan`. A generator cannot be copied, so a
    copy of a search begins again, and catches up at its first slice.
    """

    def __init__(self, begin: Callable[..., Planning]) -> None:
        """`begin` is given a function for the seconds spent."""
        self.result: Plan | NoPlan | None = None
        self.expanded = 0
        """The nodes expanded so far."""
        self._best: Plan | None = None
        self._work: float = 0
        self._begin = begin
        self._planning: Planning | None = begin(self._seconds)
        self._must_catch_up = False
        self._is_node_next = False
        self._origin = self._spent = 0.0

    def _seconds(self) -> float:
        """The time spent within slices, as seen from inside one."""
        return perf_counter() - self._origin

    @property
    def best(self) -> Plan | None:
        """The best plan so far. Only an `AnytimePlanner` has one before its result."""
        return self._best if self.result is None else self.result or None

    @property
    def is_running(self) -> bool:
        """False once it has a result, was cancelled, or has raised."""
        return self._planning is not None or self._must_catch_up

    def run(
        self, nodes: int | None = None, *, seconds: float | None = None
    ) -> Plan | NoPlan | None:
        """Go on for at most `nodes` expansions or about `seconds`. None means not done yet."""
        if nodes is not None and (type(nodes) is not int or nodes < 1):
            raise ModelError(f"a slice must be a whole number of nodes, 1 or more, not {nodes!r}")
        until = None if seconds is None else perf_counter() + as_amount(seconds, "a slice's time")
        return self._run(math.inf if nodes is None else self.expanded + nodes, math.inf, until)

    def spend(self, nodes: int) -> int:
        """For a world: as `run`, but other work counts as nodes too. Gives how many were spent."""
        before = self.effort
        self._run(math.inf, before + nodes, None)
        return self.effort - before

    @property
    def effort(self) -> int:
        """All that it has spent. For a `repeatable` problem, this tells how far it has got."""
        return self.expanded + int(self._work / WORK_PER_NODE)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_planning": None, "_must_catch_up": self.is_running}

    def _catch_up(self) -> None:
        effort, self._must_catch_up = self.effort, False
        self.expanded, self._work, self._is_node_next, self._spent = 0, 0, False, 0
        self._planning = self._begin(self._seconds)
        if effort:
            self._run(math.inf, effort, None)

    def _run(
        self, last_node: float, most_effort: float, until: float | None
    ) -> Plan | NoPlan | None:
        if self._must_catch_up:
            self._catch_up()
        if self.result is not None:
            return self.result
        if self._planning is None:
            raise ModelError("this search was cancelled or has failed; start another")
        planning, self._planning = self._planning, None  # put back only if it pauses
        self._origin = perf_counter() - self._spent
        try:
            while True:
                self.expanded += self._is_node_next
                yielded = next(planning)
                if isinstance(yielded, (int, float)):
                    self._is_node_next = False
                    self._work += yielded
                elif type(yielded) is Plan:
                    self._is_node_next, self._best = False, yielded
                else:
                    self._is_node_next = True
                    if self.expanded >= last_node:
                        break
                if self.effort >= most_effort if until is None else perf_counter() >= until:
                    break
        except StopIteration as end:
            self.result = end.value
            return end.value  # type: ignore[no-any-return]
        self._planning, self._spent = planning, self._seconds()
        return None

    def cancel(self) -> None:
        """Stop for good, and free what the search has stored."""
        self._must_catch_up = False
        if self._planning is not None:
            self._planning.close()
            self._planning = None
