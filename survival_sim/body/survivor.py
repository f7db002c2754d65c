"""An agent with needs, traits, eyes and a short memory."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from goap import Agent, Entity, Goal, Need, Point, Sensor, Task
from goap.agents import MemoryList, Sight
from survival_sim.actions import DEADLY, pang_of
from survival_sim.body import costs
from survival_sim.body.exploring import Explorer
from survival_sim.combat.cover import COVER
from survival_sim.combat.estimates import RANGED
from survival_sim.config.scenario import FULL, NEED_MET_BY, AgentSpec, Kind, Use
from survival_sim.land.resources import Thing

if TYPE_CHECKING:
    from survival_sim.simulation import Survival

BODY_PERIOD = 1.0
MEALS_KEPT = 1_000
"""The most entries in `consumed`: on the island, those of about half a day."""

FEELINGS = {"hunger": "hungry", "thirst": "thirsty", "tiredness": "tired"}
"""For each need, a fact that holds from when it is wanting until it is sated."""
_GOALS = {"hunger": "fed", "thirst": "watered", "tiredness": "rested"}
_WEIGHTS = {"hunger": 1.0, "thirst": 1.1, "tiredness": 0.6}
_PANG_STEP = 2  # each change may be a reason to think again
_PANG_OF = {need: pang_of(need) for need in FEELINGS}
_PANGS = frozenset(_PANG_OF.values())
_DEADLY_PANGS = tuple(map(pang_of, DEADLY))


class Survivor(Agent):
    """Its facts `hunger`, `thirst`, `tiredness` and `health` run from 0 to 100."""

    explorer: Explorer

    def __init__(self, sim: Survival, spec: AgentSpec) -> None:
        self.sim, self.spec, self.team = sim, spec, spec.team
        self.bravery, self.strength, self.aim = spec.bravery, spec.strength, spec.aim
        self.weapons, self.uses_cover = spec.weapons, spec.uses_cover
        senses = sim.scenario.senses
        self.sight = Sight(
            sim.terrain.sight,
            radius=min(spec.sight, senses.radius),
            ignoring=self._of_no_interest(),
        )
        self.alive = True
        self.died_at: float | None = None
        self.cause_of_death: str | None = None
        self.consumed: deque[dict[str, Any]] = deque(maxlen=MEALS_KEPT)
        self.consumed_counts: Counter[str] = Counter()
        """How many times it has had "food" and "drink", those that `consumed` has let go too."""
        self.action_counts: Counter[str] = Counter()
        self.gathered_from: dict[str, str] = {}
        """For each kind of raw food, the thing that it last came from."""
        self._discovered: dict[Entity, None] = {}
        self._limits = sim.scenario.body
        needs = [
            Need(fact, getattr(spec.rates, fact), self._limits.critical, weight=weight)
            for fact, weight in _WEIGHTS.items()
        ]
        levels = (*FEELINGS, "health")
        super().__init__(
            spec.name,
            spec.point,
            ("creature", "survivor"),
            actions=(*sim.actions, *sim.combat.actions),
            goals=(*map(self._goal_for, needs), _CURIOSITY, *sim.combat.goals),
            sensors=(
                Sensor(Survivor._look, period=senses.period),
                Sensor(Survivor._feel, period=BODY_PERIOD),
                *sim.combat.sensors,
            ),
            memory=(*_MEMORY_LISTS, *sim.combat.memory_lists),
            facts={fact: float(getattr(spec, fact)) for fact in levels},  # as a replay reads them
            needs=needs,
            bounds=dict.fromkeys(levels, (0, FULL)),
            speed=spec.speed,
            rethink_period=2 * senses.period,
        )
        self.facing = spec.facing
        for task in sim._added_actions.values():
            self._learn(task)
        for goal in sim._added_goals.values():
            self.goals.add(goal)

    def _of_no_interest(self) -> Iterator[str]:
        """The tags of what its memory would never accept."""
        if not self.sim._has_rival_teams:
            yield "survivor"
        if not (self.uses_cover and RANGED in self.weapons):
            yield COVER

    def _learn(self, task: Task) -> None:
        """Take on a plugin's action, which the report lists even if it is never done."""
        self.actions.add(task)
        self.action_counts[task.name] += 0

    def known(self, tag: str) -> tuple[Any, ...]:
        """A plugin's objects are known from when they are first seen, and never forgotten."""
        if tag in self.memory or tag not in self.sim.object_counts:
            return super().known(tag)
        return tuple(thing for thing in self._discovered if tag in thing.tags and thing.in_world)

    def can_reach(self, point: Point) -> bool:
        return self.sim.navigator.connects(self.position, point)

    def _goal_for(self, need: Need) -> Goal:
        feeling = FEELINGS[need.fact]
        return need.goal(
            _GOALS[need.fact], below=self._limits.sated, when=lambda state: bool(state[feeling])
        )

    def on_added(self) -> None:
        self.explorer = Explorer(self)
        # A crowd that all did this in one tick would stall it.
        phase = self.world.stream(f"body/{self.name}").random() if self.sim._is_crowded else 1
        self._living = self.world.every(BODY_PERIOD, self._live, phase=phase)

    def on_removed(self) -> None:
        self._living.cancel()

    def on_goal_met(self, goal: Goal) -> None:
        self._feel()
        if goal.name in _GOALS.values():  # the errand has taken it somewhere else
            self.explorer.move_on()

    def _look(self) -> None:
        cells = self.sight.look(self)
        self.explorer.take_in(cells)
        for thing in self.sim.objects if self.sim.object_counts else ():
            x, y = thing.position
            if thing not in self._discovered and (int(x), int(y)) in cells:
                self._discovered[thing] = None
                self.record("see", target=thing.name, tag=thing.tags[0])
                thing.touch()

    def _feel(self) -> None:
        facts, pangs = self.facts, {}
        for need, feeling in FEELINGS.items():
            level, pang, was_felt = facts[need], _PANG_OF[need], facts.get(feeling)
            is_felt = level >= (self._limits.sated if was_felt else self._limits.wanting)
            if is_felt != was_felt:
                facts[feeling] = is_felt
            if facts.get(pang) != (felt := _PANG_STEP * round(level / _PANG_STEP)):
                pangs[pang] = felt
        if not pangs:
            return
        # A pang only makes hoping dearer. To a survivor with a sure plan it is no news,
        # unless it is the first of starving, which ends poor sleep.
        starts_starving = any(pangs.get(pang) == FULL for pang in _DEADLY_PANGS)
        is_news = starts_starving or not self.in_world or self._is_hoping()
        with nullcontext() if is_news else self.world.acting_as(self):
            for pang, level in pangs.items():
                facts[pang] = level

    def _is_hoping(self) -> bool:
        plan = self.plan
        return plan is None or any(not _PANGS.isdisjoint(s.action.reads or ()) for s in plan.steps)

    def _live(self) -> None:
        facts, limits = self.facts, self._limits
        for need in DEADLY:
            if facts[need] >= FULL:
                self.hurt(limits.starving * BODY_PERIOD, need)
        if facts["health"] != FULL and all(facts[need] <= limits.critical for need in FEELINGS):
            self.mend(limits.mending * BODY_PERIOD)

    def use(self, use: Use, kind: str, source: str) -> None:
        """Take the rest of what comes of a use, whose effects on the needs have been applied."""
        if kind != "shelter":
            self.consumed.append({"t": round(self.world.time, 2), "kind": kind, "object": source})
            self.consumed_counts[kind] += 1
        self._feel()
        change = use.benefits.health - use.harms.health
        if change < 0:
            self.hurt(-change, source)
        else:
            self.mend(change)

    def _relieve(self, need: str, amount: float) -> None:
        self.facts[need] = max(0, self.facts[need] - amount)
        self._feel()

    def mend(self, amount: float) -> None:
        if self.alive and self.facts["health"] != FULL:
            self.facts["health"] = min(FULL, self.facts["health"] + amount)

    def hurt(self, amount: float, cause: str) -> None:
        """Lose health. At none it dies of `cause` and leaves the world."""
        if not self.alive:
            return
        self.facts["health"] = max(0, self.facts["health"] - amount)
        if self.facts["health"] <= 0:
            self.alive, self.died_at, self.cause_of_death = False, self.world.time, cause
            self.record("death", cause=cause, at=[round(part, 2) for part in self.position])
            self.world.remove(self)


def _usefulness(survivor: Survivor, place: Any) -> float:
    """The lower its price and the nearer it is, the more a thing is worth remembering."""
    if not survivor.can_reach(place.position):
        return -math.inf
    return -_best_price(place.kind) - math.dist(survivor.position, place.position) / survivor.speed


def _best_price(kind: Kind) -> float:
    if kind.cooked is not None:
        return kind.gather_seconds + kind.cooked.cook_seconds + costs.of_use(kind.cooked, "hunger")
    return costs.of_use(kind, NEED_MET_BY[kind.kind]) if kind.kind in NEED_MET_BY else 0


def _notes(thing: Thing) -> dict[str, Any]:
    return {"kind": thing.kind, "kind_name": thing.kind_name}


_MEMORY_LISTS = tuple(
    MemoryList(tag, rate=_usefulness, note=_notes, accepts=lambda _, thing: not thing.is_spent)
    for tag in (*NEED_MET_BY, "fire")
)
_CURIOSITY = Goal("curious", {"looked_about": True}, repeat=True)
