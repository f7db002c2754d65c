"""What a survivor can do about its needs. Every survivor shares the same tasks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from goap import ActionFailed, State, Task, add, less_than, subtract
from survival_sim.body import costs
from survival_sim.combat import risk
from survival_sim.combat.threat import RISK_READS
from survival_sim.config.scenario import FULL, NEED_MET_BY, Cooked, Kind, Scenario, Senses, Use

if TYPE_CHECKING:
    from survival_sim.body.exploring import Lookout
    from survival_sim.body.survivor import Survivor

LOOKS_ROUND = 3
"""How many looks it takes to see all round."""
SEARCH_SECONDS = 45
"""How long a search is expected to take in all, so that other needs are seen to first."""
DEADLY = ("hunger", "thirst")
"""The needs that harm health once they are full."""
_TRIP_READS = ("at", *RISK_READS)


def pang_of(need: str) -> str:
    """The fact that holds a need's level as last felt. No step of a plan changes it.

    A cost that read the need itself would depend on the time taken by every step before it,
    and A* could then rule none of them out.
    """
    return f"{need}_pang"


_NOT_STARVING = {pang_of(need): less_than(FULL) for need in DEADLY}
"""Asked of poor sleep, or keeping tiredness short of critical could put a meal off for ever."""


def _effects_of(use: Use) -> dict[str, Any]:
    reliefs = {need: use.relief(need) for need in NEED_MET_BY.values()}
    return {need: subtract(by) if by > 0 else add(-by) for need, by in reliefs.items() if by}


def _risk_of_trip(state: State, place: Any) -> float:
    """Of going to a remembered place. To stay for a second helping adds none."""
    return 0 if state["at"] == place.name else risk(place.owner, place.position, state)


class Chore(Task):
    """Work that is lost if it is left, so that once it has begun only danger interrupts it."""

    def interruptible(self, survivor: Survivor, target: Any) -> bool:
        return survivor.is_walking or risk(survivor, survivor.position) > 0


class Visit(Chore):
    """A walk to a remembered thing, which may turn out to be spent, and a chore there."""

    reads = _TRIP_READS
    nearest = None  # memory has already kept the best few
    reach = 0.7

    def cost(self, state: State, place: Any) -> float:
        return self.price(place.kind) + _risk_of_trip(state, place)

    def price(self, kind: Kind) -> float:
        raise NotImplementedError

    def on_arrive(self, survivor: Survivor, place: Any) -> None:
        if place.subject.is_spent or place.subject.removed:
            survivor.memory.forget(place)
            raise ActionFailed(f"nothing is left of {place.name}")

    def on_finish(self, survivor: Survivor, place: Any) -> None:
        place.subject.take_portion()
        if place.subject.is_spent:
            survivor.memory.forget(place)


class Consume(Visit):
    """Eat, drink or sleep on the spot."""

    def __init__(self, name: str, target: str, kinds: Mapping[str, Kind]) -> None:
        fitting = [kind for kind in kinds.values() if kind.kind == target and kind.cooked is None]
        least = max(0, min(map(self.price, fitting), default=0))  # spares pricing the far ones
        super().__init__(name=name, target=target, writes=[NEED_MET_BY[target]], min_cost=least)
        self._effects = {kind_name: _effects_of(kind) for kind_name, kind in kinds.items()}

    def targets(self, survivor: Survivor) -> Iterable[Any]:
        return [place for place in survivor.known(str(self.target)) if place.kind.cooked is None]

    def effects(self, place: Any) -> dict[str, Any]:
        return self._effects[place.kind_name]

    def duration(self, state: State, place: Any) -> float:
        return float(place.kind.seconds)

    def price(self, kind: Kind) -> float:
        return costs.of_use(kind, NEED_MET_BY[kind.kind])

    def on_finish(self, survivor: Survivor, place: Any) -> None:
        super().on_finish(survivor, place)
        survivor.use(place.kind, place.kind.kind, place.name)


class Sleep(Consume):
    def pre(self, place: Any) -> dict[str, Any]:
        is_poor = costs.is_meagre(place.kind, "tiredness", place.owner.spec.rates)
        return _NOT_STARVING if is_poor else {}


class Nibble(Consume):
    """One helping of something so meagre that a whole meal of it would never be planned.

    Like a search, it only hopes to meet the need, and is taken again while it does not.
    """

    def __init__(self, name: str, target: str, kinds: Mapping[str, Kind]) -> None:
        super().__init__(name, target, kinds)
        self._need = NEED_MET_BY[target]
        self.hopes = {self._need: 0}

    def targets(self, survivor: Survivor) -> Iterable[Any]:
        known, rates = super().targets(survivor), survivor.spec.rates
        return [place for place in known if costs.is_meagre(place.kind, self._need, rates)]

    def cost(self, state: State, place: Any) -> float:
        has_begun = state["at"] == place.name
        return super().cost(state, place) + (costs.NIBBLING_ON if has_begun else costs.NIBBLING)

    def on_finish(self, survivor: Survivor, place: Any) -> None:
        super().on_finish(survivor, place)
        survivor._relieve(self._need, place.kind.relief(self._need))


class Gather(Visit):
    target = "food"

    def targets(self, survivor: Survivor) -> Iterable[Any]:
        return [place for place in survivor.memory["food"] if place.kind.cooked is not None]

    def pre(self, place: Any) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": False, f"has_cooked_{place.kind_name}": False}

    def effects(self, place: Any) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": True}

    def duration(self, state: State, place: Any) -> float:
        return self.price(place.kind)

    def price(self, kind: Kind) -> float:
        return kind.gather_seconds

    def on_finish(self, survivor: Survivor, place: Any) -> None:
        super().on_finish(survivor, place)
        survivor.gathered_from[place.kind_name] = place.name


class Cook(Visit):
    target = "fire"

    def __init__(self, food: str, cooked: Cooked) -> None:
        super().__init__(
            name=f"cook_{food}",
            pre={f"has_raw_{food}": True},
            effects={f"has_raw_{food}": False, f"has_cooked_{food}": True},
            duration=cooked.cook_seconds,
            min_cost=cooked.cook_seconds,
        )

    def price(self, kind: Kind) -> float:
        return self.min_cost


class EatCarried(Chore):
    def __init__(self, food: str, how: str, use: Use) -> None:
        super().__init__(
            name=f"eat_{how}_{food}",
            pre={f"has_{how}_{food}": True},
            effects={f"has_{how}_{food}": False, **_effects_of(use)},
            duration=use.seconds,
            cost=costs.of_use(use, "hunger"),
        )
        self._food, self._use = food, use

    def on_finish(self, survivor: Survivor, _: None) -> None:
        survivor.use(self._use, "food", survivor.gathered_from.get(self._food, self._food))


class NibbleCarried(EatCarried):
    """As `Nibble`, for what has been gathered."""

    hopes = {"hunger": 0}

    def __init__(self, food: str, how: str, use: Use) -> None:
        super().__init__(food, how, use)
        self.name, self.cost = f"nibble_{how}_{food}", self.cost + costs.NIBBLING

    def on_finish(self, survivor: Survivor, _: None) -> None:
        super().on_finish(survivor, None)
        survivor._relieve("hunger", self._use.relief("hunger"))


class LookRound(Task):
    """Turn on the spot, by less than a cone of view between one look and the next."""

    def __init__(self, senses: Senses, **settings: Any) -> None:
        self.round_seconds = LOOKS_ROUND * senses.period
        super().__init__(update_period=senses.period / 4, **settings)

    def on_update(self, survivor: Survivor, target: Any, dt: float) -> None:
        survivor.facing += 360 * dt / self.round_seconds

    def on_finish(self, survivor: Survivor, target: Any) -> None:
        survivor.explorer.move_on()


class Explore(LookRound):
    """Walk to somewhere long unseen, and look round."""

    target = "lookout"
    pre: Any = {"looked_about": False}
    effects: Any = {"looked_about": True}
    reads: Any = RISK_READS

    def duration(self, state: State, lookout: Lookout) -> float:
        return self.round_seconds

    def targets(self, survivor: Survivor) -> Iterable[Lookout]:
        lookout = survivor.explorer.lookout
        return () if lookout is None else (lookout,)

    def cost(self, state: State, lookout: Lookout) -> float:
        return self.round_seconds + risk(lookout.owner, lookout.position, state)

    def time_taken(self, survivor: Survivor, lookout: Lookout) -> float:
        return self.round_seconds


class Search(Explore):
    """Explore in the hope of meeting a need. What it finds makes a cheaper plan."""

    pre = effects = {}
    min_cost = costs.SEARCH

    def __init__(self, senses: Senses, name: str, need: str) -> None:
        self._pang = pang_of(need)
        super().__init__(senses, name=name, hopes={need: 0}, reads=(*_TRIP_READS, self._pang))

    def duration(self, state: State, lookout: Lookout) -> float:
        return SEARCH_SECONDS

    def cost(self, state: State, lookout: Lookout) -> float:
        return costs.of_search(state[self._pang]) + _risk_of_trip(state, lookout)


class Wait(LookRound):
    """Stay put, and keep an eye out."""

    def on_update(self, survivor: Survivor, target: Any, dt: float) -> None:
        survivor.facing += 60 * dt


class KeepWatch(Wait):
    pre = {"looked_about": False}
    effects = {"looked_about": True}
    duration = 6
    cost = costs.IDLING


class GoWithout(Wait):
    """Wait in the hope that things change, when nowhere is both safe and worth a look."""

    duration = SEARCH_SECONDS
    min_cost = costs.SEARCH + costs.GOING_WITHOUT

    def __init__(self, senses: Senses, name: str, need: str) -> None:
        super().__init__(senses, name=name, hopes={need: 0}, reads=(pang_of(need),))
        self._pang = pang_of(need)

    def cost(self, state: State, _: None) -> float:
        return costs.of_search(state[self._pang]) + costs.GOING_WITHOUT


class SleepRough(Chore):
    """Poor sleep, but it needs no shelter."""

    pre = _NOT_STARVING
    effects = {"tiredness": subtract(40)}
    duration = 30
    cost = costs.SEARCH / 2


def survivor_actions(scenario: Scenario) -> tuple[Task, ...]:
    kinds, senses = scenario.kinds, scenario.senses
    tasks: list[Task] = [
        Consume("eat", "food", kinds),
        Consume("drink", "drink", kinds),
        Sleep("sleep", "shelter", kinds),
        SleepRough(),
        Gather(writes=[f"has_raw_{name}" for name in kinds]),
        Search(senses, "find_food", "hunger"),
        Search(senses, "find_drink", "thirst"),
        GoWithout(senses, "starve", "hunger"),
        GoWithout(senses, "go_thirsty", "thirst"),
        Explore(senses),
        KeepWatch(senses),
    ]
    rates = {spec.rates for spec in scenario.agents}

    def is_meagre(use: Use, need: str, preparing: float = 0) -> bool:
        return any(costs.is_meagre(use, need, each, preparing=preparing) for each in rates)

    for name, sort in (("nibble", "food"), ("sip", "drink")):
        ready = [kind for kind in kinds.values() if kind.kind == sort and kind.cooked is None]
        if any(is_meagre(kind, NEED_MET_BY[sort]) for kind in ready):
            tasks.append(Nibble(name, sort, kinds))
    for name, kind in kinds.items():
        if (cooked := kind.cooked) is not None:
            tasks.append(Cook(name, cooked))
            for how, use, cooking in (("cooked", cooked, cooked.cook_seconds), ("raw", kind, 0)):
                if use.relief("hunger") > 0:
                    tasks.append(EatCarried(name, how, use))
                if is_meagre(use, "hunger", kind.gather_seconds + cooking):
                    tasks.append(NibbleCarried(name, how, use))
    return tuple(tasks)
