"""Making saved ground actions again from the game's tasks, which have their functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from goap.agents.actions.task import Task, overrides
from goap.agents.agent import Agent
from goap.agents.entity import Entity
from goap.agents.saving.reader import Reader
from goap.agents.saving.shapes import Values
from goap.model import Action
from goap.model.conditions import Condition
from goap.model.grounding import pinned_in
from goap.model.table import Table


class _PinnedFacts:
    """The facts that a saved action's preconditions fix, as `pinned_in` asks about them."""

    def __init__(self, pre: Mapping[str, Condition]) -> None:
        self._values = {f: c.allowed[0] for f, c in pre.items() if len(c.allowed or ()) == 1}  # type: ignore[index]
        self.is_static, self.value_of = self._values.__contains__, self._values.get


class Rebinder:
    """For one agent, as what it has learned is part of its actions."""

    def __init__(self, agent: Agent, reader: Reader) -> None:
        self._agent, self._reader = agent, reader
        self._ground = agent.actions.learner.grounding()
        self._made: dict[int, Action | None] = {}
        self._made_up: dict[Entity, Entity] = {}

    def action(self, row: Values) -> Action | None:
        """None if the game no longer has its task, or one of its entities."""
        if id(row) not in self._made:
            try:
                self._made[id(row)] = self._action(row)
            except Exception:  # the next plan will meet any fault too, and report it
                self._made[id(row)] = None
        return self._made[id(row)]

    def lifted(self, task: Task, target: Entity | None) -> Action | None:
        try:
            return self._agent.actions._schemas.get(task) or self._ground(task, [target])[0]
        except Exception:
            return None

    def entity(self, entity: Entity) -> Entity:
        """The one that a task has made up in place of a stand-in, if any has."""
        return self._made_up.get(entity, entity)

    def _action(self, row: Values) -> Action | None:
        task, params, is_stand_in = row["task"], row["params"], self._reader.is_stand_in
        target = None if row["target"] is None else self._target(task, row["target"])
        if is_stand_in(task) or any(
            is_stand_in(e) and not e.removed for e in (target, *params.values()) if e is not None
        ):
            return None
        now = self._ground(task, [target])[0]
        if now.params.keys() != params.keys():
            return None
        if (lifted := now).template is not None:
            instance = self._agent._world_runtime.grounding.instance
            now = instance(lifted, params, ())
            if dict(now.pre) != row["pre"]:
                pinned: Any = _PinnedFacts(row["pre"])
                now = instance(lifted, params, pinned_in(lifted, params, pinned))
        return now if self._reader.is_changed(task) else _as_saved(now, row)

    def _target(self, task: Task, saved: Entity) -> Entity:
        is_made_up = saved._world is None and self._reader.is_makeshift(saved)
        if is_made_up and saved not in self._made_up and overrides(task, "targets"):
            for each in task.targets(self._agent):
                if each.name == saved.name and each.position == saved.position:
                    self._made_up[saved] = each
        return self.entity(saved)


def _as_saved(now: Action, row: Values) -> Action:
    """It was planned with its target as that then was, which the agent may not have noticed."""
    effects = {fact: effect or now.effects.get(fact) for fact, effect in row["effects"].items()}
    saved = {
        "pre": Table(row["pre"]),
        "effects": Table({fact: each for fact, each in effects.items() if each is not None}),
        **{part: row[part] for part in ("cost", "duration") if row[part] is not None},
    }
    if all(getattr(now, part) == value for part, value in saved.items()):
        return now
    return now.replaced(**saved, origin=None, min_cost=0)
