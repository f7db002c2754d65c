"""What grounding started from, which a ground problem no longer shows."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from goap.model import Goal, Problem
from goap.model.grounding import Entities, entities_by_tag
from goap.model.lost_bindings import LostBindings
from goap.model.spelling import Spelling


class Lifted(NamedTuple):
    """The lifted actions are `lost.schemas`. `tags` are those that some entity has."""

    lost: LostBindings
    goals: Sequence[Goal]
    entities: Entities
    tags: Collection[str]

    @staticmethod
    def of(problem: Problem) -> Lifted:
        return Lifted(
            LostBindings.of(problem),
            [goal for goal in problem.given_goals if goal.template],
            entities_by_tag(problem.targets),
            {tag for target in problem.targets for tag in target.tags},
        )

    def tag_meant(self, tag: str) -> str | None:
        return Spelling(sorted(self.tags)).meant(tag)
