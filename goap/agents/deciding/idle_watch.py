"""Noticing a way for an idle agent that no event would announce."""

from __future__ import annotations

from collections.abc import Callable

from goap.agents.deciding.budget_turn import nodes_to_bind
from goap.agents.deciding.context import StepContext
from goap.agents.movement.approach import CHASE_PERIOD
from goap.agents.runtime.clock import Timer
from goap.errors import GoapError
from goap.model import ActionSet


class IdleWatch:
    """A target may walk into range, or a task's own code change its answer with no `touch`.

    While the agent has goals but no plan, its tasks are bound again once a `rethink_period`. That
    is far cheaper than a search, and `on_hope` is called only if the outcome differs. Under a
    shared budget, that waits until there are nodes for it.
    """

    def __init__(self, context: StepContext, *, on_hope: Callable[[str], None]) -> None:
        self._context, self._on_hope = context, on_hope
        self._budget = context.runtime.budget
        self._timer: Timer | None = None
        self._last: object = None

    def watch(self, period: float | None) -> None:
        """Start, or with None stop."""
        if period is None and self._timer is not None:
            self._timer.cancel()
            self._timer = None
            if self._budget is not None:
                self._budget.withdraw(self)
        elif period is not None and self._timer is None and self._may_change():
            self._last = self._outcome(self._context.tasks.binding.actions)
            self._timer = self._context.runtime.clock.every(max(period, CHASE_PERIOD), self._poll)

    def _may_change(self) -> bool:
        return any(
            task.target is not None
            or task.params
            or task not in self._context.tasks
            or callable(task.pre)
            or task.when is not None
            for task in self._context.tasks.usable()
        )

    def _poll(self) -> None:
        if self._budget is None:
            self._look()
        else:
            self._budget.await_poll(self, self._look)

    def _look(self) -> None:
        tasks = self._context.tasks
        if self._budget is not None:
            self._budget.charge(nodes_to_bind(tasks.binding))
        try:
            outcome = self._outcome(tasks.bind(self._context.beliefs, tasks.binding.asked).actions)
        except GoapError:
            outcome = None  # thinking will meet the fault too, and report it
        if outcome != self._last:
            self._last = outcome
            self._on_hope("a way may have opened")

    def _outcome(self, actions: ActionSet) -> object:
        state = self._context.beliefs.state
        return [
            (action, action.place and action.place.position, action.when and action.allows(state))
            for action in actions
        ]
