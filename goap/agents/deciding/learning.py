"""Learning from steps: measuring each try, and correcting the actions that plans are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import attrs

from goap.agents.actions.own_settings import chance_of, params_of
from goap.agents.actions.task import Task
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.experience import MOST_RECORDS, Estimate, Experience, Outcome
from goap.agents.runtime.clock import TICK
from goap.agents.services import Runtime
from goap.model import Action, State, Step
from goap.model.callbacks import of_state_and_target
from goap.model.chance import chance_in, with_chance
from goap.model.grounding import instantiated
from goap.model.parameters import bound_to_params, taking_params
from goap.model.places import Place
from goap.model.values import tidy


class _Correction(NamedTuple):
    declared: Action
    estimate: Estimate
    action: Action


class Learner:
    """One agent's use of whatever `experience()` gives, if that is an `Experience`."""

    def __init__(self, experience: Callable[[], object], runtime: Runtime) -> None:
        self._experience, self._runtime = experience, runtime
        self._corrections: dict[tuple[Task, Place | None], _Correction] = {}

    @property
    def experience(self) -> Experience | None:
        """A value of any other type is the game's own, such as a count of points."""
        given = self._experience()
        return given if isinstance(given, Experience) else None

    def grounding(self) -> Callable[[Task, Iterable[Place | None]], list[Action]]:
        """The function that binds a task to targets, as this agent believes them to be."""
        is_learning = isinstance(self._experience(), Experience)
        return self._all_corrected if is_learning else self._runtime.grounding.actions

    def estimates(self) -> dict[str, Estimate]:
        experience = self.experience
        return {} if experience is None else experience.estimates(self._runtime.clock.time)

    def _all_corrected(self, task: Task, targets: Iterable[Place | None]) -> list[Action]:
        return [self._corrected(task, target) for target in targets]

    def _corrected(self, task: Task, target: Place | None) -> Action:
        declared, experience = self._runtime.grounding.action(task, target), self.experience
        assert experience is not None
        estimate = experience.estimate(task.name, target, time=self._runtime.clock.time)
        if estimate.changes_nothing:
            return declared
        # The same object each time, so that the planner meets an `ActionSet` that it has compiled.
        known = self._corrections.get((task, target))
        if known is None or known.declared is not declared or known.estimate != estimate:
            if len(self._corrections) >= MOST_RECORDS:
                self._corrections.clear()
            known = _Correction(declared, estimate, _corrected(task, declared, estimate))
            self._corrections[task, target] = known
        return known.action

    def trial(self, task: Task, step: Step, beliefs: Beliefs) -> Trial | None:
        """For a step that starts now. None if the agent does not learn."""
        if (experience := self.experience) is None:
            return None
        declared, state = self._runtime.grounding.action(task, step.action.place), beliefs.state
        if declared.template is not None:
            declared = instantiated(declared, step.action.params)
        chance = bound_to_params(_setting(chance_of(task), task), declared.params)
        chance = chance_in(chance, state, declared.place)
        return Trial(experience, step, declared.duration_in(state), chance)


@attrs.define
class Trial:
    """A step under way, with the duration and chance that its task declared for it."""

    _experience: Experience
    _step: Step
    duration: float
    _chance: float
    charged: float = 0

    def end(self, seconds: float, time: float, *, has_succeeded: bool, is_sent_away: bool) -> None:
        """It was at work for `seconds`. One that `is_sent_away` has wasted its walk."""
        overrun = seconds - self.duration
        # Time is whole ticks. And a try that fails early must not make trying look cheap.
        if abs(overrun) < 1.5 * TICK or (overrun < 0 and not has_succeeded):
            overrun = 0
        extra = overrun + self.charged + (self._step.walk if is_sent_away else 0)
        outcome = Outcome(has_succeeded, self._chance, extra, overrun)
        self._experience.add(self._step.name, self._step.target, outcome, time)


def _corrected(task: Task, declared: Action, estimate: Estimate) -> Action:
    chance = _adjusted(_setting(chance_of(task), task), times=estimate.reliability, most=1)
    cost = _adjusted(_setting(task.cost, task), plus=estimate.extra_cost)
    if callable(chance) or chance != 1:
        cost = with_chance(chance, cost, None, "its chance")["cost"]
    is_no_cheaper = estimate.extra_cost >= 0 and estimate.reliability <= 1
    return declared.replaced(
        cost=cost,
        min_cost=declared.min_cost if is_no_cheaper else 0,
        duration=_adjusted(declared.duration, plus=estimate.extra_seconds),
    )


def _setting(given: Any, task: Task) -> Any:
    """A number, or a function of `(state, target)`."""
    if not callable(given):
        return given
    return of_state_and_target(taking_params(given, params_of(task)), "its cost or chance")


def _adjusted(given: Any, *, times: float = 1, plus: float = 0, most: float | None = None) -> Any:
    adjusted = _Adjusted(given, times, plus, most)
    return adjusted if callable(given) else adjusted.of(given)


@attrs.frozen
class _Adjusted:
    function: Any
    times: float
    plus: float
    most: float | None

    def with_params(self, params: Mapping[str, Any]) -> _Adjusted:
        return attrs.evolve(self, function=bound_to_params(self.function, params))

    def of(self, value: float) -> float:
        value = max(0, tidy(value * self.times + self.plus))
        return value if self.most is None else min(value, self.most)

    def __call__(self, state: State, target: Any) -> float:
        return self.of(self.function(state, target))
