"""The one interface that every planner has."""

from typing import Protocol

from goap.model import NoPlan, Plan, Problem


class Planner(Protocol):
    """Anything with this method can drive an `Agent`."""

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a plan."""
