"""What a check looks at: a ground problem, and what it was grounded from."""

from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import attrs

from goap.analysis.lifted import Lifted
from goap.model import Problem
from goap.model.grounding import grounded
from goap.model.lost_bindings import LostBindings


@attrs.frozen
class Outside:
    """The facts that something other than the actions changes, by name or pattern."""

    patterns: Sequence[str]

    def __contains__(self, fact: object) -> bool:
        return any(fact == each or fnmatchcase(str(fact), each) for each in self.patterns)


@attrs.frozen
class Drifting:
    """Grounding must not take any of these facts to be static."""

    facts: Collection[str]
    outside: Outside

    def __contains__(self, fact: object) -> bool:
        return fact in self.facts or fact in self.outside


class Domain(NamedTuple):
    problem: Problem
    lifted: Lifted
    values: Mapping[str, Any]
    """Every fact, including those of entities that the problem leaves out."""
    names: Sequence[str]
    """The name of each of the problem's bound actions, without its target."""
    idle: Sequence[tuple[str, str | None]] = ()
    """The name and tag of each task that has no target in the world."""
    is_partial: bool = False
    """Whether some effects are unknown, so that nothing is proved out of reach."""
    is_sample: bool = False
    """Whether a few entities stand for more, so that nothing is proved to run out."""


def domain_of_problem(problem: Problem, outside: Outside) -> Domain:
    lifted, values = Lifted.of(problem), problem.state.stored
    if not outside.patterns or not (lifted.lost.schemas or lifted.goals):
        return Domain(problem, lifted, values, [action.name for action in problem.bound_actions])
    drifting = Drifting(problem.drifting, outside)
    aimed = problem.aimed_actions(values)
    actions, goals = grounded(aimed, problem.given_goals, lifted.entities, values, drifting)
    unbound = [a for a in problem.actions if a.tag and a.tag not in lifted.tags and not a.template]
    lost = LostBindings(lifted.lost.schemas, actions, values, drifting, problem.bounds)
    ground = attrs.evolve(problem, goals=goals, actions=[*actions, *unbound])
    return Domain(ground, lifted._replace(lost=lost), values, [action.name for action in actions])
