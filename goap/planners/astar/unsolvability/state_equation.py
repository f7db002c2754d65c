"""The state equation (Bonet, 2013): what a plan produces and consumes must balance.

With a constraint for each landmark, that is an operator-counting linear programme (Pommerening and
others, 2014). Only its feasibility is used here.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.resources import Resource
from goap.planners.budget import BudgetExceeded
from goap.planners.simplex import Limit, Simplex

MAX_WORK = 200_000  # entries of the simplex table written; a limit, not measured


class Constraint(NamedTuple):
    """Over a whole plan, the gains of its operators come to `least` or more."""

    gains: dict[int, int]
    least: int


def is_infeasible(domain: Domain, resources: list[Resource], landmarks: int, start: int) -> bool:
    """Whether no counts of operators meet the constraints. `landmarks` are those of `start`."""
    constraints = list(_boolean_constraints(domain, start))
    resources_in: dict[int, list[Resource]] = {}
    for resource in resources:
        for bit in resource.least:
            resources_in.setdefault(bit, []).append(resource)
    achievers = domain.achievers()
    for position in bit_positions(landmarks):
        bit = 1 << position
        constraints.append(Constraint(dict.fromkeys(achievers[position], 1), 1))
        for resource in resources_in.get(bit, ()):
            if (peak := resource.least[bit]) > 0:
                made = {index: gain for index, gain in resource.gains.items() if gain > 0}
                constraints.append(Constraint(made, int(peak)))
    for resource in resources:
        at_the_end = max(resource.needed_for(domain.goal), min(resource.floor, 0))
        if at_the_end > -math.inf:
            constraints.append(Constraint(resource.gains, int(at_the_end)))
    return _contradict(constraints, len(domain.operators))


def _boolean_constraints(domain: Domain, start: int) -> Iterator[Constraint]:
    """An operator consumes a condition if it requires the condition and makes it false."""
    for position in bit_positions(domain.boolean_conditions()):
        bit, gains = 1 << position, {}
        for index, operator in enumerate(domain.operators):
            if operator.may_gain & bit:
                gains[index] = 1
            elif operator.pre & bit & ~(operator.keep | operator.gain):
                gains[index] = -1
        yield Constraint(gains, bool(domain.goal & bit) - bool(start & bit))


def _contradict(constraints: list[Constraint], operators: int) -> bool:
    """By Farkas's lemma, they contradict exactly when the dual programme is unbounded."""
    gains: list[dict[int, int]] = [{} for _ in range(operators)]
    for number, constraint in enumerate(constraints):
        for index, gain in constraint.gains.items():
            gains[index][number] = gain
    least = {number: constraint.least for number, constraint in enumerate(constraints)}
    try:
        return Simplex(MAX_WORK).maximise(least, [Limit(each, 0) for each in gains]) is None
    except BudgetExceeded:
        return False
