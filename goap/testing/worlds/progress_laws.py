"""The laws that an agent gets on: no idling, no endless chase and no being passed over.

Each is judged against a plan that the checker finds for itself, from the agent's tasks.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

from goap.agents import Agent, Task
from goap.agents.actions.own_settings import params_of
from goap.model import Action, Plan, Reason
from goap.planners import AStarPlanner
from goap.testing.worlds.answers import (
    Offers,
    claims,
    facts_of,
    ground_action,
    navigator_of,
    problem_for,
    table,
)
from goap.testing.worlds.laws import BrokenLaw, Law

# These are plain choices, which the manual states. They stand in for "for ever".
LONGEST_IDLE = 10.0
LONGEST_CHASE = 16.0
MOST_OVERTAKINGS = 3
LONGEST_TURN = 30.0

_NODES = 500
_BINDINGS = 20  # of a task's parameters, for each target
_GRACE = 2.0  # seconds before the first look at an agent, and between looks that find no plan
_LOOK_PERIOD = 29 / 60  # out of step with the round periods of a game's own timers
_SHORTEST_LOST_CHASE = 5.0


class ProgressLaws:
    """Follows one agent."""

    def __init__(self, agent: Agent, offers: Offers) -> None:
        self._agent, self._world, self._offers = agent, agent.world, offers
        self._barred_until: dict[tuple[str, str | None], float] = {}
        self._step: tuple[Task, Any] | None = None
        self._began, self._has_target_moved = self._world.time, False
        self.start_afresh()

    def start_afresh(self) -> None:
        self.next_look = self._world.time + _GRACE
        self._since: dict[str, float] = {}
        self._overtakings: Counter[tuple[Any, str]] = Counter()
        self._target_was: object = None
        self._gaps: deque[float] = deque(maxlen=6)  # several, as a target may move in hops

    def note_start(self, task: Task, target: Any) -> None:
        self._step, self._began, self._has_target_moved = (task, target), self._world.time, False
        self.start_afresh()

    def note_end(self, *, is_abort: bool) -> None:
        if self._step is not None:
            (task, target), now = self._step, self._world.time
            key = task.name, None if target is None else target.name
            if self._has_target_moved and now - self._began >= _SHORTEST_LOST_CHASE:
                self._barred_until[key] = math.inf  # each lost chase doubles the wait
            elif is_abort:
                until = now + (task.retry_after or 0)
                self._barred_until[key] = max(until, self._barred_until.get(key, 0))
        self._step = None
        self.start_afresh()

    def note_reservation(self, target: Any, rival: str) -> None:
        if self._since:
            self._overtakings[target, rival] += 1

    def look(self) -> Iterator[BrokenLaw]:
        self.next_look = self._world.time + _LOOK_PERIOD
        if self._agent.step is None:
            yield from self._look_at_idler()
        elif self._step is not None and self._step[1] is not None:
            yield from self._look_at_chase(self._step[1])

    def _look_at_idler(self) -> Iterator[BrokenLaw]:
        agent = self._agent
        hoped = self._plan(avoiding=lambda task, target: False)
        if hoped is None:
            self.start_afresh()
            return
        needed = [step.target for step in hoped.steps if claims(agent.actions[step.name])]
        found = self._plan(avoiding=self._may_have_to_wait) if needed else hoped
        others = len(self._world.agents) - 1
        delay = 2 * agent.rethink_period + others / 6  # a crowd may take turns to start and to plan
        if self._lasted("uncontested", found is not None) > LONGEST_IDLE + delay:
            yield BrokenLaw(Law.IDLENESS, f"{agent.name} stays idle, though it could do {found}")
        is_free = all(self._world.reservations.is_open_to(target, agent) for target in needed)
        if self._lasted("free", is_free) > LONGEST_IDLE + delay + LONGEST_TURN * others:
            yield BrokenLaw(Law.IDLENESS, f"{agent.name} stays idle, though it could do {hoped}")
        # A plan that needs two contested things is not promised both.
        if self._lasted("waiting", len(set(needed)) == 1) <= delay:
            self._overtakings.clear()
        for (target, rival), times in self._overtakings.items():
            if times >= MOST_OVERTAKINGS and target in needed:
                how = f"{rival} has had {target.name} {times} times while {agent.name} waits for it"
                yield BrokenLaw(Law.TURNS, how)

    def _look_at_chase(self, target: Any) -> Iterator[BrokenLaw]:
        agent, gaps = self._agent, self._gaps
        self._has_target_moved |= self._target_was not in (None, target.position)
        self._target_was = target.position
        gaps.append(agent.distance_to(target.position) if agent.is_walking else math.inf)
        other = None
        if self._has_target_moved and gaps[0] - 1e-6 <= gaps[-1] and max(gaps) < math.inf:
            other = self._plan(
                avoiding=lambda *pair: pair == self._step or self._may_have_to_wait(*pair)
            )
        if self._lasted("losing", other is not None) > LONGEST_CHASE:
            how = f"{agent.name} chases {target.name} and never gains, though it could do {other}"
            yield BrokenLaw(Law.CHASES, how)

    def _lasted(self, what: str, is_so: bool) -> float:
        """For how long this has been so at every look."""
        if not is_so:
            self._since.pop(what, None)
            return 0
        return self._world.time - self._since.setdefault(what, self._world.time)

    # Planning for the agent

    def _plan(self, *, avoiding: Callable[[Task, Any], bool]) -> Plan | None:
        """A plan for a goal that it wants, unless some search is too long to be sure of."""
        agent, shown = self._agent, self._agent.snapshot()
        goals = [agent.goals[goal.name] for goal in shown.goals if goal.priority is not None]
        goals = [goal for goal in goals if goal.template is None]
        gave_up = any(goal.reason not in (None, Reason.UNREACHABLE) for goal in shown.goals)
        if shown.is_paused or gave_up or not goals:
            return None
        actions = [
            _as_action(task, target, params)
            for task in agent.actions
            for target in self._targets(task)
            if not avoiding(task, target)
            for params in self._bindings(task)
        ]
        found = AStarPlanner(max_nodes=_NODES).plan(
            problem_for(agent, facts_of(agent), actions, goals)
        )
        is_sure = all(failure.reason is Reason.UNREACHABLE for failure in found.failures)
        return found if found and found.steps and is_sure and not self._is_claimed(found) else None

    def _bindings(self, task: Task) -> list[dict[str, Any]]:
        """None are tried where it may have to wait for a parameter, which is not followed."""
        tags = params_of(task)
        if tags and self._may_have_to_wait(task, None):
            return []
        each = product(*map(self._agent.known, tags.values()))
        return [dict(zip(tags, bound, strict=True)) for bound in islice(each, _BINDINGS)]

    def _is_claimed(self, plan: Plan) -> bool:
        """Whether another agent's plan may be counting on a shared amount that this one needs."""
        needed = {f for step in plan.steps for f in step.action.pre if f in self._world.facts}
        return any(
            fact in needed and getattr(effect, "amount", 0) < 0
            for other in self._world.agents
            if other is not self._agent and other.plan
            for step in other.plan.steps
            for fact, effect in step.action.effects.items()
        )

    def _targets(self, task: Task) -> Iterator[Any]:
        agent, now = self._agent, self._world.time
        if task.target is None:
            offered = [None]
        else:
            max_age = math.inf if agent.step else LONGEST_IDLE / 2 + agent.rethink_period
            offered = self._offers.answers(agent, task, max_age=max_age)[-1]
        for target in offered:
            is_barred = self._barred_until.get((task.name, target and target.name), -1) >= now
            if not is_barred and (target is None or self._can_get_to(task, target)):
                yield target

    def _can_get_to(self, task: Task, target: Any) -> bool:
        agent = self._agent
        if target is agent or target.removed:
            return False
        distance = agent.distance_to(target.position)
        if (navigator := navigator_of(agent)) is not agent.navigator:
            distance = max(distance, navigator.distance(agent.position, target.position))
        if agent.speed:
            return distance < math.inf
        return distance <= task.reach and task.reach_by != "sight"

    def _may_have_to_wait(self, task: Task, target: Any) -> bool:
        """Even a free thing may be saved for another agent."""
        is_alone = len(self._world.agents) == 1
        is_open = target is None or self._world.reservations.is_open_to(target, self._agent)
        return claims(task) and not (is_alone and is_open)


def _as_action(task: Task, target: Any, params: dict[str, Any]) -> Action:
    pre, hoped = table(task.pre, target), table(task.hopes, target)
    awaited = {f: v for f, v in table(task.until, target).items() if not hasattr(v, "holds")}
    kept = {} if task.keeps is None else {f"has_{task.keeps}": True}
    effects = {**table(task.effects, target), **awaited, **hoped, **kept}
    return ground_action(
        task, target, params, pre=pre, effects=effects, when=task.when, reads=task.reads
    )
