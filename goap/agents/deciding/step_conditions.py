"""What must stay true for a step to take effect, and what its effects then are."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from goap.agents.actions.grounding import hopes_of
from goap.agents.actions.task import Task
from goap.agents.deciding.task_set import TaskSet
from goap.agents.knowledge.beliefs import Beliefs
from goap.model import Action, Point, State
from goap.model.places import AT
from goap.model.problem import changes_made
from goap.model.values import as_code, tidy

_CHECK, _OFFER = ("its", "check"), ("its", "offer")  # keys that no fact can have


class StepConditions:
    """What the step itself changes does not count against it: its walk, its time and its hooks."""

    def __init__(
        self, task: Task, action: Action, beliefs: Beliefs, tasks: TaskSet, start: Point
    ) -> None:
        self._task, self._beliefs, self._tasks, self._start = task, beliefs, tasks, start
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
        faults = self._faults(has_walked)
        return next((text for key, text in faults.items() if key not in ignoring), None)

    def excuse(self, *, has_walked: bool) -> None:
        """Put down whatever is now broken to the step's own doing."""
        self._excused.update(self._faults(has_walked))

    def _faults(self, has_walked: bool) -> dict[object, str]:
        faults: dict[object, str] = {}
        task, target, excused = self._task, self._target, self._excused
        if _OFFER not in excused and not self._tasks.offers(task, target, walked_from=self._start):
            faults[_OFFER] = f"{target.name} is no longer on offer"
        action = self.action = self._tasks.ground(task, target)
        if action.pre or action.when is not None:
            state = self._state(has_walked)
            for fact, condition in action.pre.items():
                if not condition.holds(value := state[fact]) and fact not in excused:
                    before = self._at_start.get(fact, value)
                    faults[fact] = (
                        f"{fact} must now be {condition}, but is {as_code(value)}"
                        if before == value
                        else f"{fact} changed from {as_code(before)} to {as_code(value)}"
                    )
            # A check may rely on the preconditions, so it is not asked once they are broken.
            if not faults and _CHECK not in excused and not action.passes_check(state):
                faults[_CHECK] = "its when= check no longer holds"
        return faults

    def _state(self, has_walked: bool) -> State:
        """The facts as they are now, but for the step's walk and the needs' drift during it."""
        beliefs = self._beliefs
        undone: dict[str, Any] = {
            fact: tidy(beliefs.own[fact] - (drift - self._drift_at_start.get(fact, 0)))
            for fact, drift in beliefs.drift.items()
        }
        if has_walked and self._place_at_start is not None:
            undone[AT] = self._place_at_start
        return beliefs.state_with(undone)

    def effects(self, *, has_walked: bool) -> dict[str, Any]:
        """The facts to set. Ask `fault` first, which computes the action afresh."""
        beliefs = self._beliefs
        levels = {need.fact: beliefs.own[need.fact] for need in beliefs.needs()}
        changes = changes_made(self.action, self._state(has_walked), beliefs.bounds, levels)
        for fact in hopes_of(self._task, self._target):
            changes.pop(fact, None)
        return changes
