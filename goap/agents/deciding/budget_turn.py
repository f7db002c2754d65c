"""An agent's turn to decide under the world's planning budget, and what deciding costs."""

from __future__ import annotations

from collections.abc import Callable

from goap.agents.deciding.binding import Binding
from goap.agents.runtime.planning_budget import PlanningBudget

# In nodes that take about as long, on a crowd that wants a tenth as many beds.
_THINKING, _BINDING = 6, 32
_PER_ENTITY = 10  # to select one and ground over it, from the profile of `benchmarks.colony`


def nodes_to_bind(binding: Binding) -> int:
    """Binding, queuing for what was denied and telling why there is no plan all grow with this."""
    passed_over = sum(map(len, binding.thinned)) + sum(map(len, binding.denied.values()))
    selecting = _PER_ENTITY * len(binding.chosen) if binding.openings or binding.outlook else 0
    return _BINDING + len(binding.actions) + passed_over + selecting


class BudgetTurn:
    """A turn lasts for one call of `think`. With no budget, it is always the agent's turn."""

    def __init__(self, budget: PlanningBudget | None, think: Callable[[], None]) -> None:
        self._budget, self._think = budget, think
        self._is_held = self._is_urgent = False
        self.is_awaited = False

    def take(self) -> bool:
        """Whether the agent may decide now. If not, `think` is called when it may."""
        if self._budget is None or self._is_held:
            return True
        if not self.is_awaited and self._budget.has_room():
            self._is_held = True
        else:
            self.is_awaited = True
            self._budget.await_turn(self, self._begin, is_first=self._is_urgent)
        self._is_urgent = False
        return self._is_held

    def hurry(self) -> None:
        """Go first next time, as something that others want is being saved for this agent."""
        self._is_urgent = True

    def end(self) -> None:
        if self._is_held and self._budget is not None:
            self._is_held = False
            self._budget.charge(_THINKING)

    def give_up(self) -> None:
        if self.is_awaited and self._budget is not None:
            self.is_awaited = False
            self._budget.withdraw(self)

    def _begin(self) -> None:
        self._is_held, self._is_urgent, self.is_awaited = True, False, False
        self._think()
