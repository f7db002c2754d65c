"""A live agent's tasks and goals, as a problem that can be checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from goap.agents import Agent, Task
from goap.agents.actions.grounding import GroundingCache
from goap.agents.actions.task import holding_fact
from goap.analysis.reachability import helps
from goap.model import Action, Problem
from goap.model.bounds import Bounds
from goap.model.callbacks import blame
from goap.model.conditions import Condition

_SAMPLES = 32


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


def samples(task: Task, agent: Agent) -> list[Action]:
    """What a task does to a few things with its tag, without asking it which it would choose."""
    grounding, aimed = GroundingCache(), []
    if task.target is not None:
        for target in agent.known(task.target)[:_SAMPLES]:
            with suppress(Exception):  # as in `_aimed`
                aimed.append(grounding.action(task, target))
    with suppress(Exception):  # a faulty task is for the run to report
        return aimed or [without_target(task)]
    return []


def gives(bounds: Bounds, action: Action, fact: str, test: Condition) -> bool:
    effect = action.effects.get(fact)
    if effect is None or effect.kind not in (None, test.kind):
        return False
    return helps(bounds, fact, effect, test)


def without_target(task: Task) -> Action:
    def fixed(table: Any) -> Mapping[str, Any]:
        return {} if callable(table) else table

    awaited = {f: v for f, v in fixed(task.until).items() if not isinstance(v, Condition)}
    effects = {**fixed(task.effects), **awaited, **fixed(task.hopes)}
    if task.keeps is not None:
        effects[holding_fact(task.keeps)] = True
    return Action(task.name, fixed(task.pre), effects, reads=task.reads)
