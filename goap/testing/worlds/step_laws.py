"""The laws of one step: offer, preconditions, reach and effects."""

import math
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any

from goap.agents import Agent, GridNavigator, Task, World
from goap.model import Point, Step
from goap.model.places import carried
from goap.testing.worlds.answers import (
    Offers,
    claims,
    facts_of,
    ground_action,
    problem_for,
    table,
    with_names,
)
from goap.testing.worlds.laws import BrokenLaw, Law

SLACK = 0.25
"""The seconds of walking that the manual counts as within reach."""
_ROUNDING = 1e-6
_CHECK = "the when= check"
_KNOWN_NAVIGATORS = (type(World().navigator), GridNavigator)  # a game's own may stop anywhere


class StepLaws:
    """Made at a step's `start` event, and told of the calls that the step makes to its task."""

    def __init__(self, agent: Agent, task: Task, step: Step, offers: Offers) -> None:
        self.agent, self.task, self.target, self._offers = agent, task, step.target, offers
        self._label = f"{agent.name}'s step {step}"
        self._params = step.params
        self._planned = tuple(step.action.effects)
        self._world, self.began = agent.world, agent.world.time
        self._at_start = facts_of(agent)
        self._excused: set[str] = set()
        self._is_offer_excused = False
        self._acted_at: float | None = None
        self._destination: tuple[Point, Point | None] | None = None  # and where the target was
        self._top_speed = agent.speed
        self._is_in_hook = self._is_setting_off = False
        self.may_leave = False
        """Whether the game has moved the agent on purpose, so that its place no longer matters."""
        self._tables: dict[str, tuple[float, dict[str, Any], dict[str, Any]]] = {}
        self._last_tick: dict[str, Any] = {}

    def at_start(self) -> Iterator[BrokenLaw]:
        if self.target is not None and not self._offers.include(self.agent, self.task, self.target):
            yield BrokenLaw(Law.OFFER, f"{self._label} started, though its target is not on offer")
        if unmet := self._unmet_now():
            yield BrokenLaw(Law.PRECONDITIONS, f"{self._label} started against {min(unmet)}")
        if claims(self.task):  # reserving its target is the first thing that it does
            self._acted_at = self.began

    # Following the step

    def run_hook(self, hook: Callable[[], object]) -> object:
        """What the step's own hooks change does not count against it."""
        agent = self.agent
        unmet, position = self._unmet_now(), agent.position
        levels = {need.fact: agent.facts.get(need.fact) for need in agent.needs}
        self._is_in_hook, self._is_setting_off = True, False
        result = hook()
        self._is_in_hook = False
        if agent.step is not None:
            self._excused |= self._unmet_now() - unmet
        if changed := [fact for fact, level in levels.items() if agent.facts.get(fact) != level]:
            self._excused.update(changed, [_CHECK])
        self.may_leave |= agent.position != position
        self._acted_at, self._last_tick = self._world.time, {}
        return result

    def note_offer(self, targets: list[Any]) -> None:
        if self._acted_at == self._world.time and self.target is not None:
            self._is_offer_excused |= all(each.name != self.target.name for each in targets)
        self._acted_at = None

    def note_destination(self, point: Any) -> None:
        where = None if self.target is None else self.target.position
        self._destination = None if point is None else (point, where)
        self._top_speed = max(self._top_speed, self.agent.speed)
        self._is_setting_off = point is not None and self.agent.speed > 0

    def note_walk(self) -> None:
        """`walk_to` has been called: by the step itself if it has just asked its destination."""
        self.may_leave |= self._is_in_hook or (self.target is None and not self._is_setting_off)
        self._is_setting_off = False

    def note_table(self, setting: str, facts: Mapping[str, Any]) -> None:
        """`pre` or `effects` has been asked, perhaps for the last time before the effects."""
        self._tables[setting] = self._world.time, self._named(facts), facts_of(self.agent)

    def note_tick(self, *, is_settled: bool) -> None:
        """Keep the facts that the effects will overwrite, if the agent has had time to react."""
        own, shared = self.agent.facts, self._world.facts
        self._top_speed = max(self._top_speed, self.agent.speed)
        self._last_tick = {}
        if is_settled and self.task.pre:
            for fact in self._planned:
                self._last_tick[fact] = (shared if fact in shared else own).get(fact)

    # Judging its end

    def at_effect(self) -> Iterator[BrokenLaw]:
        """Call between the effects and `on_finish`."""
        took_effect, target = f"{self._label} took effect", self.target
        if target is not None and (
            target.removed
            or not (self._is_offer_excused or self._offers.include(self.agent, self.task, target))
        ):
            yield BrokenLaw(Law.OFFER, f"{took_effect}, though its target is not on offer")
        if (gap := self._gap_beyond_reach()) is not None:
            where = "out of sight" if gap == math.inf else f"{gap:.2f} beyond its reach"
            yield BrokenLaw(Law.REACH, f"{took_effect} {where}")
        after = facts_of(self.agent)
        (pre, seen_by_pre), (effects, before) = self._table("pre"), self._table("effects")
        if unmet := self._unmet_at_effect(pre, effects, before or seen_by_pre, after):
            yield BrokenLaw(Law.PRECONDITIONS, f"{took_effect} against {min(unmet)}")
        for fact, due in self._outcome(effects, before, after).items():
            if (after.get(fact) or False) != (due or False):
                how = f"{self._label} left {fact} at {after.get(fact)!r}, not {due!r}"
                yield BrokenLaw(Law.EFFECTS, how)

    def _named(self, setting: Any) -> dict[str, Any]:
        return with_names(table(setting, self.target), self.target, self._params)

    def _table(self, setting: str) -> tuple[dict[str, Any], dict[str, Any] | None]:
        """As it was before the effects, with the facts of that moment if they are known."""
        given = getattr(self.task, setting)
        if callable(given) and setting in self._tables:
            when, answer, facts = self._tables[setting]
            if when == self._world.time:
                return answer, facts
        return self._named(given), None

    def _unmet_at_effect(
        self,
        pre: dict[str, Any],
        effects: Mapping[str, Any],
        before: dict[str, Any] | None,
        after: dict[str, Any],
    ) -> set[str]:
        task, waived = self.task, {*self._excused, "at", *self._named(self.task.until)}
        if task.until and not task.effects:
            waived.update(pre)
        if before is None:
            before = {**after, **self._last_tick}
            overwritten = {*effects, *self._planned} - {"at"}
            waived.update(overwritten - self._last_tick.keys())
            if overwritten and (
                task.reads is None or overwritten & self._named(dict.fromkeys(task.reads)).keys()
            ):
                waived.add(_CHECK)
        before = {fact: value for fact, value in before.items() if value is not None}
        unmet = self._unmet(pre, before) - waived
        for facts in self._without_own_time_and_walk(before) if unmet else ():
            unmet &= self._unmet(pre, facts)
        return unmet

    def _without_own_time_and_walk(self, facts: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """A bound may have stopped a need's drift, so its undoing is only known within a range."""
        facts, elapsed = {**facts, "at": self._at_start.get("at")}, self._world.time - self.began
        undone, nearest = dict(facts), dict(facts)
        for need in self.agent.needs:
            now = facts.get(need.fact, 0)
            undone[need.fact] = now - need.rate * elapsed
            nearest[need.fact] = sorted([now, undone[need.fact], self._at_start[need.fact]])[1]
        yield from (undone, nearest)

    def _unmet_now(self) -> set[str]:
        pre = self._named(self.task.pre)
        return self._unmet(pre, facts_of(self.agent)) if pre or self.task.when else set()

    def _unmet(self, pre: dict[str, Any], facts: dict[str, Any]) -> set[str]:
        if not pre and self.task.when is None:
            return set()
        action = ground_action(self.task, self.target, self._params, pre=pre, when=self.task.when)
        state = problem_for(self.agent, facts, [action]).state
        unmet = {fact for fact, wanted in action.pre.items() if not wanted.holds(state[fact])}
        return unmet or (set() if action.allows(state) else {_CHECK})

    def _outcome(
        self, effects: dict[str, Any], before: dict[str, Any] | None, after: dict[str, Any]
    ) -> dict[str, Any]:
        """The values due to those facts for which it can be told."""
        task, target, needs = self.task, self.target, self.agent.needs
        unknown = {"at", f"has_{task.keeps}", *self._named(task.hopes)}
        unknown.update(self._named(task.until))
        # What is not a plain value depends on the facts before, which time may have moved.
        is_exact = before is not None and not needs and "at" not in (task.reads or ())
        unknown.update(f for f, value in effects.items() if not (is_exact or _is_plain(value)))
        judged = {fact: effects[fact] for fact in effects if fact not in unknown}
        facts = [*judged, *(f for f in self._planned if is_exact and f not in unknown)]
        if not facts:
            return {}
        action = ground_action(task, target, self._params, effects=judged)
        start = after if before is None else {**before, "at": self._at_start.get("at")}
        problem = problem_for(self.agent, start, [action])
        outcome = problem.successor(problem.state, action)
        return {} if outcome is None else {fact: outcome[1][fact] for fact in facts}

    def _gap_beyond_reach(self) -> float | None:
        agent, task, navigator = self.agent, self.task, self.agent.navigator
        if self._destination is None or self.may_leave or type(navigator) not in _KNOWN_NAVIGATORS:
            return None
        goal, target_was = tuple(self._destination[0]), self._destination[1]
        if target_was is None and task.until:  # such a wait may end on the way
            return None
        if target_was is not None and (now := self.target.position) != target_was:
            goal = carried(goal, target_was, now)
        needs_sight = task.reach_by == "sight" and isinstance(navigator, GridNavigator)
        if needs_sight and not navigator.sees(agent.position, goal):  # type: ignore[attr-defined]
            return math.inf
        gap = math.dist(agent.position, goal) - task.reach
        if isinstance(navigator, GridNavigator) and navigator.door_map is not None:
            gap -= navigator.door_map.extent_from(goal)  # a door is used from beside it
        return gap if gap > max(self._top_speed, agent.speed) * SLACK + _ROUNDING else None


def _is_plain(effect: object) -> bool:
    return effect is None or isinstance(effect, bool | int | float | str | Enum)
