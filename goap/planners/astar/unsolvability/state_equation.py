"""The state equation (Bonet, 2013): what a plan produces and consumes must balance.

With a constraint for each landmark, that is an operator-counting linear programme (Pommerening and
others, 2014). Only its feasibility is used here.
"""

import math
from functools import partial
from typing import NamedTuple

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.resources import Resource
from goap.planners.budget import BudgetExceeded, Meter
from goap.planners.pausing import Pausable, mapped
from goap.planners.simplex import Limit, Simplex

MAX_WORK = 200_000  # entries of the simplex table written; a limit, not measured


class Constraint(NamedTuple):
    """Over a whole plan, the gains of its operators come to `least` or more."""

    gains: dict[int, int]
    least: int


def prove_infeasible(
    domain: Domain, resources: list[Resource], landmarks: int, start: int
) -> Pausable[bool]:
    """Whether no counts of operators meet the constraints. `landmarks` are those of `start`."""
    constraints = yield from balances(domain, resources, landmarks, start)
    return (yield from _contradict(constraints, len(domain.operators)))


def balances(
    domain: Domain, resources: list[Resource], landmarks: int, start: int
) -> Pausable[list[Constraint]]:
    """What the counts of operators meet in every plan from `start`."""
    booleans = list(bit_positions(domain.boolean_conditions()))
    constraint_on = partial(_boolean_constraint, domain, start)
    constraints = yield from mapped(constraint_on, booleans, 2 + len(domain.operators) / 4)
    resources_in: dict[int, list[Resource]] = {}
    for resource in resources:
        for bit in resource.least:
            resources_in.setdefault(bit, []).append(resource)
    achievers = yield from domain.achievers_in_steps(Meter())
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
    return constraints


def _boolean_constraint(domain: Domain, start: int, position: int) -> Constraint:
    """An operator consumes a condition if it requires the condition and makes it false."""
    bit, gains = 1 << position, {}
    for index, operator in enumerate(domain.operators):
        if operator.may_gain & bit:
            gains[index] = 1
        elif operator.pre & bit & ~(operator.keep | operator.gain):
            gains[index] = -1
    return Constraint(gains, bool(domain.goal & bit) - bool(start & bit))


def _contradict(constraints: list[Constraint], operators: int) -> Pausable[bool]:
    """By Farkas's lemma, they contradict exactly when the dual programme is unbounded."""
    gains: list[dict[int, int]] = [{} for _ in range(operators)]
    for number, constraint in enumerate(constraints):
        for index, gain in constraint.gains.items():
            gains[index][number] = gain
    least = {number: constraint.least for number, constraint in enumerate(constraints)}
    limits = [Limit(each, 0) for each in gains]
    try:
        return (yield from Simplex(MAX_WORK).maximise_in_steps(least, limits)) is None
    except BudgetExceeded:
        return False
