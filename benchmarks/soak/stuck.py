"""What it is to be stuck. A watch looks on between updates, and changes nothing."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from goap import Agent, AStarPlanner, World
from shop_sim import Customer, Employee, Shop
from survival_sim import Survival, Survivor
from survival_sim.combat import risk
from survival_sim.config.levels import FULL, NEED_MET_BY

LOOK = 2
"""Simulated seconds from one look to the next."""
GRACE = 3 * LOOK
"""For which an agent may stand beyond its step's time, or with no step."""
MOST_ABORTS = 40
"""With no step finished in between."""
NEGLECT = 40.0
"""Seconds at the top of a need, beyond the walk, in which a survivor must use something."""


class Watch:
    """Finds steps that overrun, idleness though there is a plan, endless failure, and leaps."""

    def __init__(self, world: World, cells: int) -> None:
        self.world, self.cells = world, cells
        self._seen_at: dict[Agent, tuple[float, float]] = {}
        self._spent: dict[str, Counter[str]] = {}  # seconds since a step last started or ended
        self._aborts: dict[str, list[str]] = {}
        world.trace.listen(self._follow)

    def _follow(self, event: Mapping[str, Any]) -> None:
        name = event["agent"]
        if event["event"] in ("start", "finish", "abort"):
            self._spent.pop(name, None)
        if event["event"] == "finish":
            self._aborts.pop(name, None)
        elif event["event"] == "abort":
            self._aborts.setdefault(name, []).append(f"{event['action']}: {event['cause']}")

    def faults(self) -> Iterator[str]:
        """Ask every `LOOK` seconds."""
        before, self._seen_at = self._seen_at, {each: each.position for each in self.world.agents}
        for agent, here in self._seen_at.items():
            if math.dist(before.get(agent, here), here) > agent.speed * LOOK * 1.25:
                yield f"{agent.name} leapt from {before[agent]} to {here}"
            if len(aborts := self._aborts.get(agent.name, ())) >= MOST_ABORTS:
                usual = Counter(aborts).most_common(1)[0][0]
                yield f"{agent.name} fails again and again ({usual})"
            yield from self._delays(agent)

    def _delays(self, agent: Agent) -> Iterator[str]:
        spent, step = self._spent.setdefault(agent.name, Counter()), agent.step
        if step is None:
            spent["idle"] += LOOK
            if spent["idle"] > GRACE:
                spent["idle"] = 0
                if goal := _goal_with_a_plan(agent):
                    yield f"{agent.name} does nothing, though {goal!r} has a plan"
        elif agent.is_walking:
            spent["walking"] += LOOK
            if spent["walking"] > self.cells / agent.speed + GRACE:
                yield f"{agent.name} walks for ever to {step}"
        elif (allowed := self.time_for_step(agent)) < math.inf:
            spent["standing"] += LOOK
            if spent["standing"] > allowed + GRACE:
                yield f"{agent.name} overruns {step}, which should take {allowed:.0f} s"
        else:
            spent["standing"] = 0

    def time_for_step(self, agent: Agent) -> float:
        """How long it may stand at its step. Infinite while it has good reason to wait."""
        assert agent.step is not None
        return agent.step.duration


def _goal_with_a_plan(agent: Agent) -> str | None:
    due = [goal.name for goal in agent.snapshot().goals if goal.priority is not None]
    if not due:
        return None
    problem = agent.introspect().problem([agent.goals[name] for name in due])
    found = AStarPlanner(max_nodes=2000).plan(problem)
    return found.goal.name if found and found.goal else None


class ShopWatch(Watch):
    """Also finds a shop that never empties."""

    def __init__(self, shop: Shop) -> None:
        super().__init__(shop.world, len(shop.floor.reachable))
        self.shop = shop
        self._empty_by: float | None = None

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        shop = self.shop
        if self.world.time > shop.last_orders and shop.customers:
            if self._empty_by is None:
                self._empty_by = self.world.time + max(map(self._time_to_pay, shop.customers)) + 60
            if self.world.time > self._empty_by:
                yield f"the shop never empties: {next(iter(shop.customers)).name} is still inside"

    def _time_to_pay(self, customer: Customer) -> float:
        floor = self.shop.floor
        walk = 3 * (floor.width + floor.height) / customer.speed
        at_a_till = customer.scanning_time + customer.paying_time
        if "machine" not in customer.inventory:
            return walk + at_a_till
        rules = self.shop.settings.self_checkouts
        sale = customer.basket.total() * rules.scan_item + rules.payment * customer.payment_factor
        return walk + sale + rules.help_patience + 2 * rules.help_time  # a helper may be dismissed

    def time_for_step(self, agent: Agent) -> float:
        assert agent.step is not None
        settings, name = self.shop.settings, agent.step.name
        if isinstance(agent, Customer):
            if "machine" in agent.inventory:
                return self._time_to_pay(agent)
            waits = {
                "wait_for_machine": agent.shopper.patience,
                "wait_for_stock": settings.customers.shelf_patience,
                "wait_in_line": agent.shopper.patience,
                "pay": self._time_to_pay(agent),
            }
            return waits.get(name, agent.step.duration)
        assert isinstance(agent, Employee)
        if "customer" in agent.inventory:
            return self._time_to_pay(agent.inventory["customer"])
        if name == "call_customer":
            return 0 if len(agent.hall.queue) else math.inf
        if name == "finish_delivery":
            return len(agent.load) * settings.durations.fill_shelf
        return agent.step.duration


class SurvivalWatch(Watch):
    """Also finds a survivor who starves beside food, or drink, that is known, in reach and safe."""

    def __init__(self, sim: Survival) -> None:
        super().__init__(sim.world, sim.terrain.width * sim.terrain.height)
        self.sim = sim
        self._neglected: Counter[tuple[str, str]] = Counter()
        self._helpings: dict[Survivor, int] = {}

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        for survivor in self.sim.survivors:
            if survivor.alive:
                yield from self._neglect(survivor)

    def _neglect(self, survivor: Survivor) -> Iterator[str]:
        """Seeing to another need, or to a danger, is no neglect."""
        helpings = survivor.consumed_counts.total()
        is_busy = helpings != self._helpings.get(survivor) or survivor.facts["threatened"]
        self._helpings[survivor] = helpings
        for sort in ("food", "drink"):
            key, need = (survivor.name, sort), NEED_MET_BY[sort]
            is_dying = survivor.facts[need] >= FULL and not is_busy
            safe = [p for p in survivor.memory[sort] if is_dying and _is_safe(survivor, p, need)]
            self._neglected[key] = self._neglected[key] + 1 if safe else 0
            for place in safe:
                walk = survivor.distance_to(place.position) / survivor.speed
                if self._neglected[key] * LOOK > NEGLECT + walk and not _is_on_an_errand(survivor):
                    yield f"{survivor.name} is dying of {need} beside {place.name}"


def _is_safe(survivor: Survivor, place: Any, need: str) -> bool:
    return bool(
        place.kind.relief(need) > 0
        and not place.kind.harms.health
        and not place.subject.is_spent
        and survivor.can_reach(place.position)
        and not risk(survivor, place.position)
    )


def _is_on_an_errand(survivor: Survivor) -> bool:
    target = None if survivor.step is None else survivor.step.target
    return target is not None and target.tags[0] in ("food", "drink", "fire")
