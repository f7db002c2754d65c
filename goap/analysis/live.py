"""A live agent's tasks and goals, as a problem that can be checked."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from goap.agents import Agent, Entity, Task
from goap.agents.actions.grounding import GroundingCache, lifted_action, without_target
from goap.agents.deciding.selection import Mentions
from goap.agents.runtime.entity_index import Group, class_of
from goap.analysis.domain import Domain, Drifting, Outside
from goap.analysis.lifted import Lifted
from goap.model import Action, ActionSet, Problem, Target
from goap.model.bounds import Bounds, as_bounds
from goap.model.callbacks import blame
from goap.model.conditions import Condition
from goap.model.grounding import grounded
from goap.model.lost_bindings import LostBindings, Schema
from goap.model.reachability import helps
from goap.model.table import Table

FEW = 12
"""How many entities of one class a lifted task is checked on. A plain choice."""


def domain_of(agent: Agent, outside: Outside) -> Domain:
    """All that an agent might do, whether or not a target is free or known to it just now."""
    grounding = GroundingCache()  # not the world's, which a check leaves alone
    group_of, schemas = agent.actions.targets.group_of, lifted_tasks(agent)
    actions: list[Action] = []
    idle: list[Task] = []
    for task in agent.actions.usable():
        if task not in schemas:
            try:
                aimed = list(_aimed(task, agent, grounding))
                idle += [] if aimed else [task]
                actions += aimed or [without_target(task)]
            except Exception as error:
                raise blame(error, f"action {task.name!r}") from error

    mentions = Mentions()
    for action in actions:
        mentions.add_action(action, None)
    for task, schema in schemas.items():
        mentions.add_action(schema, group_of(task))
    for goal in agent.goals:
        mentions.add_goal(goal)
    sample = _Sample(agent, mentions)
    lifted = [Schema.of_action(action, sample.of) for action in actions if action.template]
    for task, schema in schemas.items():
        targets = sample.of(group_of(task))
        lifted.append(Schema.of_action(schema, sample.of, targets))
        actions += [schema] if schema.tag is None else map(schema.bind, targets)

    bounds = as_bounds({**agent.world.bounds, **agent.bounds})
    drifting = Drifting({*bounds, *(need.fact for need in agent.needs)}, outside)
    aimed_at_names = ActionSet(map(_by_name, actions))
    ground, goals = grounded(aimed_at_names, [*agent.goals], sample.of, sample.values, drifting)
    left_out = sample.left_out
    facts = {f: v for f, v in sample.values.items() if f.rpartition(".")[0] not in left_out}
    problem = Problem(facts, goals, map(_unhindered, ground), needs=agent.needs, bounds=bounds)
    lost = LostBindings(lifted, ground, sample.values, drifting, bounds)
    tags = {tag for entity in agent.world.entities for tag in entity.tags}
    return Domain(
        problem,
        Lifted(lost, [goal for goal in agent.goals if goal.template], sample.of, tags),
        sample.values,
        [action.name for action in ground],
        [(task.name, task.target) for task in idle],
        is_partial=any(
            callable(t) for task in idle for t in (task.effects, task.hopes, task.until)
        ),
        is_sample=bool(left_out),
    )


def lifted_tasks(agent: Agent) -> dict[Task, Action]:
    """Those of its own and of the offered tasks that are lifted whatever their target."""
    schemas = {}
    for task in agent.actions.usable():
        try:
            has_target = agent.actions.targets.group_of(task) is not None
            schemas[task] = lifted_action(task, has_target=has_target)
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error
    return {task: schema for task, schema in schemas.items() if schema is not None}


class _Sample:
    """A few entities of each class, and those that a fact names. It changes no index."""

    def __init__(self, agent: Agent, mentions: Mentions) -> None:
        self._agent, self._mentions = agent, mentions
        self.values: dict[str, Any] = {**agent.world.facts, **agent.facts}
        for other in agent.world.agents:  # their facts are shared only once a plan uses them
            for key in mentions.keys.keys() & other.facts.keys():
                self.values[f"{other.name}.{key}"] = other.facts[key]
        self._named = {*mentions.names, *(v for v in self.values.values() if isinstance(v, str))}
        self._groups: dict[Group, list[Entity]] = {}
        self._seen: set[str] = set()

    def of(self, group: Group) -> Sequence[Entity]:
        if group not in self._groups:
            taken = self._groups[group] = []
            sizes: dict[Hashable, int] = {}
            signature, is_whole = self._mentions.signature, group in self._mentions.whole
            for entity in self._agent.actions.targets.members(group):
                if entity is not self._agent:
                    self._seen.add(entity.name)
                    key = class_of(entity.name, signature, self.values)
                    sizes[key] = sizes.get(key, 0) + 1
                    if is_whole or sizes[key] <= FEW or entity.name in self._named:
                        taken.append(entity)
        return self._groups[group]

    @property
    def left_out(self) -> set[str]:
        return self._seen.difference(e.name for each in self._groups.values() for e in each)


def _by_name(action: Action) -> Action:
    """One task may aim at an entity, and another at the agent's memory of it."""
    place = action.place
    anywhere = place and Target(place.name, (0, 0))
    return action.replaced(target=anywhere, place=anywhere) if anywhere else action


def _unhindered(action: Action) -> Action:
    """Walks and checks in code depend on the moment, so they are taken to succeed."""
    plain: dict[str, Any] = {
        "target": None,
        "place": None,
        "params": Table(),
        "when": None,
        "cost": 1,
        "duration": 0,
    }
    return action.replaced(name=action.label, min_cost=0, **plain)


def _aimed(task: Task, agent: Agent, grounding: GroundingCache) -> Iterator[Action]:
    targets = agent.actions.targets
    if (group := targets.group_of(task)) is None:
        yield grounding.action(task, None)
        return
    chosen = task.targets(agent) if group is not task else targets.pool(task) or ()
    offered = {target.name: target for target in chosen}
    for target in offered.values():
        yield grounding.action(task, target)
    for target in targets.members(group):
        if target.name not in offered and target is not agent:
            # A task's functions need not cope with a target that it would never choose.
            with suppress(Exception):
                yield grounding.action(task, target)


def gives(bounds: Bounds, action: Action, fact: str, test: Condition) -> bool:
    effect = action.effects.get(fact)
    return effect is not None and helps(bounds, fact, effect, test)
