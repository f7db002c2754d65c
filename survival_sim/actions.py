"""What a survivor can do about its needs. Every survivor shares the same tasks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from goap import ActionFailed, Entity, State, Task, Wording, add, less_than, subtract
from survival_sim.body import costs
from survival_sim.body.exploring import Lookout
from survival_sim.body.needs import DEADLY, QUANTISED
from survival_sim.body.survivor import KnownResource, Survivor
from survival_sim.combat.threat import RISK_READS
from survival_sim.config.levels import FULL, NEED_MET_BY, NEEDS
from survival_sim.config.scenario import Cooked, Kind, Scenario, Senses, Use

# The numbers are plain choices. `test_survivor.py` checks what comes of them.
LOOKS_ROUND = 3  # looks that it takes to see all round
SEARCH_SECONDS = 45  # the expected length of a whole search, so that other needs are met first
_PHRASES = {
    "eat": "eat {target.kind_name}",
    "drink": "drink from {target}",
    "sleep": "sleep in {target}",
    "nibble": "nibble at {target.kind_name}",
    "sip": "sip from {target}",
}
_SUPPLIES = {"hunger": "food", "thirst": "water"}
_SMOOTH_TURNERS = 200  # for speed: in a larger crowd, each turns only once between two looks
_TRIP_READS = ("at", *RISK_READS)
_NOT_STARVING = {QUANTISED[need]: less_than(FULL) for need in DEADLY}
"""The precondition of poor sleep. Without it, repeated naps could put off a meal for ever."""


def _effects_of(use: Use) -> dict[str, Any]:
    reliefs = {need: use.relief(need) for need in NEEDS}
    return {need: subtract(by) if by > 0 else add(-by) for need, by in reliefs.items() if by}


def _risk_of_trip(state: State, place: Entity, risk_to: Callable[..., float]) -> float:
    """Staying at a place, as for a second helping, adds no risk."""
    return 0 if state["at"] == place.name else risk_to(place.position, state)


class CommittedTask(Task):
    """Its progress is lost if it is left, so once it has begun only danger interrupts it."""

    def interruptible(self, survivor: Survivor, target: Entity | None) -> bool:
        return survivor.is_walking or survivor.risk_to(survivor.position) > 0


class UseResource(CommittedTask):
    """Walk to a remembered resource, which may turn out to be spent, and use it."""

    reads = _TRIP_READS
    nearest = None  # memory has already kept the best few
    reach = 0.7

    def cost(self, state: State, place: KnownResource) -> float:
        return self.base_cost(place.kind) + _risk_of_trip(state, place, place.owner.risk_to)

    def base_cost(self, kind: Kind) -> float:
        raise NotImplementedError

    def on_arrive(self, survivor: Survivor, place: KnownResource) -> None:
        if place.subject.is_spent or place.subject.removed:
            survivor.memory.forget(place)
            raise ActionFailed(f"nothing is left of {place.name}")

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        place.subject.take_portion()
        if place.subject.is_spent:
            survivor.memory.forget(place)


class Consume(UseResource):
    """Eat, drink or sleep on the spot."""

    def __init__(self, name: str, target: str, kinds: Mapping[str, Kind]) -> None:
        fitting = [kind for kind in kinds.values() if kind.kind == target and kind.cooked is None]
        # A least cost lets the planner skip far ones.
        least = max(0, min(map(self.base_cost, fitting), default=0))
        super().__init__(name=name, target=target, writes=[NEED_MET_BY[target]], min_cost=least)
        self.wording = Wording(_PHRASES.get(name))
        self._effects = {kind_name: _effects_of(kind) for kind_name, kind in kinds.items()}

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        return [place for place in survivor.known(str(self.target)) if place.kind.cooked is None]

    def effects(self, place: KnownResource) -> dict[str, Any]:
        return self._effects[place.kind_name]

    def duration(self, state: State, place: KnownResource) -> float:
        return float(place.kind.seconds)

    def base_cost(self, kind: Kind) -> float:
        return costs.of_use(kind, NEED_MET_BY[kind.kind])

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.use(place.kind, place.kind.kind, place.name)


class Sleep(Consume):
    def pre(self, place: KnownResource) -> dict[str, Any]:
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

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        known, rates = super().targets(survivor), survivor.spec.rates
        return [place for place in known if costs.is_meagre(place.kind, self._need, rates)]

    def cost(self, state: State, place: KnownResource) -> float:
        has_begun = state["at"] == place.name
        return super().cost(state, place) + (costs.NIBBLING_ON if has_begun else costs.NIBBLING)

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.relieve_need(self._need, place.kind.relief(self._need))


class Gather(UseResource):
    wording = Wording("gather {target.kind_name}")
    target = "food"

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        return [place for place in survivor.memory["food"] if place.kind.cooked is not None]

    def pre(self, place: KnownResource) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": False, f"has_cooked_{place.kind_name}": False}

    def effects(self, place: KnownResource) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": True}

    def duration(self, state: State, place: KnownResource) -> float:
        return self.base_cost(place.kind)

    def base_cost(self, kind: Kind) -> float:
        return kind.gather_seconds

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.gathered_from[place.kind_name] = place.name


class Cook(UseResource):
    target = "fire"

    def __init__(self, food: str, cooked: Cooked) -> None:
        super().__init__(
            name=f"cook_{food}",
            wording=f"cook the {food.replace('_', ' ')}",
            pre={f"has_raw_{food}": True},
            effects={f"has_raw_{food}": False, f"has_cooked_{food}": True},
            duration=cooked.cook_seconds,
            min_cost=cooked.cook_seconds,
        )

    def base_cost(self, kind: Kind) -> float:
        return self.min_cost


class EatCarried(CommittedTask):
    def __init__(self, food: str, how: str, use: Use) -> None:
        super().__init__(
            name=f"eat_{how}_{food}",
            wording=f"eat the {how} {food.replace('_', ' ')}",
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
        self.name = f"nibble_{how}_{food}"
        self.wording = Wording(f"nibble at the {how} {food.replace('_', ' ')}")
        self.cost = costs.of_use(use, "hunger") + costs.NIBBLING

    def on_finish(self, survivor: Survivor, _: None) -> None:
        super().on_finish(survivor, None)
        survivor.relieve_need("hunger", self._use.relief("hunger"))


class LookRound(Task):
    """Turn on the spot, by less than a cone of view between one look and the next."""

    def __init__(self, senses: Senses, **settings: Any) -> None:
        self.round_seconds = LOOKS_ROUND * senses.period
        super().__init__(update_period=senses.period / 4, **settings)

    def on_update(self, survivor: Survivor, target: Entity | None, dt: float) -> None:
        survivor.facing += 360 * dt / self.round_seconds

    def on_finish(self, survivor: Survivor, target: Entity | None) -> None:
        survivor.choose_lookout()


class Explore(LookRound):
    """Walk to somewhere long unseen, and look round."""

    wording = Wording("look round", going="exploring")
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
        return self.round_seconds + lookout.risk_to(lookout.position, state)

    def time_taken(self, survivor: Survivor, lookout: Lookout) -> float:
        return self.round_seconds


class SearchFor(Explore):
    """Explore in the hope of meeting a need. What it finds makes a cheaper plan."""

    pre = effects = {}
    min_cost = costs.SEARCH

    def __init__(self, senses: Senses, name: str, need: str) -> None:
        self._level = QUANTISED[need]
        super().__init__(senses, name=name, hopes={need: 0}, reads=(*_TRIP_READS, self._level))
        search = f"for {_SUPPLIES[need]}"
        self.wording = Wording(f"look round {search}", going=f"searching {search}")

    def duration(self, state: State, lookout: Lookout) -> float:
        return SEARCH_SECONDS

    def cost(self, state: State, lookout: Lookout) -> float:
        return costs.of_search(state[self._level]) + _risk_of_trip(state, lookout, lookout.risk_to)


class Wait(LookRound):
    """Stay put, and turn slowly."""

    def on_update(self, survivor: Survivor, target: Entity | None, dt: float) -> None:
        survivor.facing += 60 * dt


class KeepWatch(Wait):
    pre = {"looked_about": False}
    effects = {"looked_about": True}
    duration = 6
    cost = costs.IDLING


class WaitInNeed(Wait):
    """Wait in the hope that things change, when nowhere is both safe and worth a look."""

    duration = SEARCH_SECONDS
    min_cost = costs.SEARCH + costs.GOING_WITHOUT

    def __init__(self, senses: Senses, name: str, need: str) -> None:
        super().__init__(senses, name=name, hopes={need: 0}, reads=(QUANTISED[need],))
        reason = "nowhere is both safe and worth a search"
        self.wording = Wording(f"go without {_SUPPLIES[need]}", reason=reason)
        self._level = QUANTISED[need]

    def cost(self, state: State, _: None) -> float:
        return costs.of_search(state[self._level]) + costs.GOING_WITHOUT


class SleepRough(CommittedTask):
    """Poor sleep, but it needs no shelter."""

    wording = Wording("sleep on the ground")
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
        SearchFor(senses, "find_food", "hunger"),
        SearchFor(senses, "find_drink", "thirst"),
        WaitInNeed(senses, "starve", "hunger"),
        WaitInNeed(senses, "go_thirsty", "thirst"),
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
    if len(scenario.agents) > _SMOOTH_TURNERS:
        for task in tasks:
            if isinstance(task, LookRound):
                task.update_period = senses.period
    return tuple(tasks)
