"""A live agent's tasks and goals, as a problem that can be checked."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from goap.agents import Agent, Task
from goap.agents.actions.grounding import GroundingCache, without_target
from goap.model import Action, Problem
from goap.model.bounds import Bounds
from goap.model.callbacks import blame
from goap.model.conditions import Condition
from goap.model.reachability import helps


class AgentDomain(NamedTuple):
    """All that an agent might do, whether or not a target is free or known to it just now."""

    actions: list[Action]
    idle: list[Task]
    """The tasks that have no target in the world."""

    @property
    def is_partial(self) -> bool:
        """Whether some effects are unknown, being functions of a target that is not there."""
        return any(
            callable(t) for task in self.idle for t in (task.effects, task.hopes, task.until)
        )

    def problem(self, agent: Agent) -> Problem:
        world = agent.world
        return Problem(
            {**world.facts, **agent.facts},
            agent.goals,
            self.actions,
            needs=agent.needs,
            bounds={**world.bounds, **agent.bounds},
        )


def domain_of(agent: Agent) -> AgentDomain:
    domain, grounding = (
        AgentDomain([], []),
        GroundingCache(),
    )  # not the world's, which a check leaves alone
    for task in agent.actions:
        try:
            aimed = list(_aimed(task, agent, grounding))
            if not aimed:
                domain.idle.append(task)
                domain.actions.append(without_target(task))
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error
        # Walks and checks in code depend on the moment, so they are taken to succeed.
        domain.actions.extend(Action(a.label, a.pre, a.effects, reads=a.reads) for a in aimed)
    return domain


def _aimed(task: Task, agent: Agent, grounding: GroundingCache) -> Iterator[Action]:
    if task.target is None:
        yield grounding.action(task, None)
        return
    offered = {target.name: target for target in task.targets(agent)}
    for target in offered.values():
        yield grounding.action(task, target)
    for target in agent.world.tagged(task.target):
        if target.name not in offered and target is not agent:
            # A task's functions need not cope with a target that it would never choose.
            with suppress(Exception):
                yield grounding.action(task, target)


def gives(bounds: Bounds, action: Action, fact: str, test: Condition) -> bool:
    effect = action.effects.get(fact)
    return effect is not None and helps(bounds, fact, effect, test)
