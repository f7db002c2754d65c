"""What must stay true for a step to take effect, and what its effects then are."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any

from goap.agents.actions.grounding import facts_of, hopes_of
from goap.agents.actions.own_settings import chance_of, params_of
from goap.agents.actions.task import Task
from goap.agents.deciding.context import StepContext
from goap.model import Action, State
from goap.model.callbacks import of_state_and_target
from goap.model.chance import chance_in
from goap.model.conditions import Condition
from goap.model.grounding import entity_facts_of, instantiated, names_in
from goap.model.parameters import bound_to_params, in_condition, in_fact, in_value, taking_params
from goap.model.places import AT
from goap.model.problem import changes_made
from goap.model.values import as_reading, tidy

_CHECK, _OFFER = ("its", "check"), ("its", "offer")  # keys that no fact can have


class StepConditions:
    """What the step itself changes does not count against it: its walk, its time and its hooks.

    Nor does a `targets` that answers at random. A step is checked at its start, on arrival, before
    each update, at its end, and whenever something that it rests on changes.
    """

    def __init__(self, task: Task, action: Action, context: StepContext) -> None:
        beliefs = self._beliefs = context.beliefs
        self._task, self._tasks, self._runtime = task, context.tasks, context.runtime
        self._start = context.body.position
        self._target: Any = action.place
        self.action = action
        """As last computed from the task and its target."""
        state = beliefs.state
        self._at_start = {fact: state[fact] for fact in action.pre}
        self._place_at_start = beliefs.own.get(AT)
        self._drift_at_start = dict(beliefs.drift)
        self._excused: set[object] = set()

    def fault(self, *, has_walked: bool, ignoring: Container[object] = ()) -> str | None:
        """Why the step must not go on, if it must not."""
        for key, text in self._faults(has_walked).items():
            if key not in ignoring:
                return text
        return None

    def excuse(self, *, has_walked: bool) -> None:
        """Put down whatever is now broken to the step's own doing."""
        self._excused.update(self._faults(has_walked))

    def _faults(self, has_walked: bool) -> dict[object, str]:
        faults: dict[object, str] = {}
        task, target, excused = self._task, self._target, self._excused
        if _OFFER not in excused and not self._tasks.targets.offers(task, target, self._start):
            faults[_OFFER] = f"{target.name} is no longer on offer"
        action = self.action = self._tasks.as_now(task, self.action)
        if action.pre or action.when is not None:
            # Neither the walk nor the needs' drift can have changed most facts.
            is_plain = action.when is None and AT not in action.pre
            is_plain = is_plain and self._beliefs.drift.keys().isdisjoint(action.pre)
            state = self._beliefs.state if is_plain else self._state(has_walked)
            for fact, condition in action.pre.items():
                if not condition.holds(value := state[fact]) and fact not in excused:
                    before = self._at_start.get(fact, value)
                    was, now = (as_reading(each, condition.holds) for each in (before, value))
                    faults[fact] = (
                        f"{fact} must now be {condition}, but is {now}"
                        if was == now
                        else f"{fact} changed from {was} to {now}"
                    )
            # A check may rely on the preconditions, so it is not asked once they are broken.
            is_checked = action.when is not None and not faults and _CHECK not in excused
            if is_checked and not action.passes_check(state):
                faults[_CHECK] = "its when= check no longer holds"
        return faults

    def _state(self, has_walked: bool) -> State:
        """The facts as they are now, but for the step's walk and the needs' drift during it."""
        beliefs = self._beliefs
        undone: dict[str, Any] = {}
        for fact, drift in beliefs.drift.items():
            undone[fact] = tidy(beliefs.own[fact] - (drift - self._drift_at_start.get(fact, 0)))
        if has_walked and self._place_at_start is not None:
            undone[AT] = self._place_at_start
        return beliefs.state_with(undone)

    def succeeds(self, *, has_walked: bool) -> bool:
        """Try its `chance`. A sure step draws no random number."""
        chance, action = chance_of(self._task), self.action
        if callable(chance):
            function = of_state_and_target(taking_params(chance, action.params), "its chance")
            function = bound_to_params(function, action.params)
            chance = chance_in(function, self._state(has_walked), self._target)
        return bool(chance == 1 or self._runtime.draw() < chance)

    def effects(self, *, has_walked: bool) -> dict[str, Any]:
        """The facts to set. Ask `fault` first, which computes the action afresh."""
        changes = self._changes(self.action, has_walked)
        if self._task.until or self._task.hopes:
            for fact in self.ground(hopes_of(self._task, self._target)):
                changes.pop(fact, None)
        return changes

    def effects_of_a_miss(self, *, has_walked: bool) -> dict[str, Any]:
        task, action = self._task, self.action
        effects = facts_of(task, "on_failure", self._target)
        miss = Action(task.name, effects=effects, target=self._target, params=params_of(task))
        return self._changes(
            instantiated(miss, action.params) if miss.template else miss, has_walked
        )

    def ground(self, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """One of the task's other tables, with the names of this step's entities in it."""
        if not table or not self.action.entities:
            return table
        names = names_in(self.action, self.action.params)
        return {
            in_fact(fact, names): (in_condition if isinstance(v, Condition) else in_value)(v, names)
            for fact, v in table.items()
        }

    def _changes(self, action: Action, has_walked: bool) -> dict[str, Any]:
        beliefs, runtime = self._beliefs, self._runtime
        if action.origin is not None:  # so that a fact that is new to an entity goes to it
            for bound, key in entity_facts_of(action, action.origin.effects):
                if (entity := runtime.entities.by_name.get(bound.name)) is not None:
                    runtime.mirror.publish(entity, key)
        levels = {need.fact: beliefs.own[need.fact] for need in beliefs.needs()}
        return changes_made(action, self._state(has_walked), beliefs.bounds, levels)
