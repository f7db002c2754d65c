"""What every use of a remembered object shares: the trip, the wait for a turn, and a portion."""

from collections.abc import Callable, Iterable
from typing import Any

from goap import ActionFailed, Entity, State, Task, Wording
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import TURN_AT, Survivor
from survival_sim.combat.threat import RISK_READS

TRIP_READS = ("at", *RISK_READS)


def risk_of_trip(state: State, place: Entity, risk_to: Callable[..., float]) -> float:
    """Staying at a place, as for a second helping, adds no risk."""
    return 0 if state["at"] == place.name else risk_to(place.position, state)


class CommittedTask(Task):
    """Its progress is lost if it is left, so once it has begun only danger interrupts it."""

    def interruptible(self, survivor: Survivor, target: Entity | None) -> bool:
        return survivor.is_walking or survivor.risk_to(survivor.position) > 0


class VisitResource(Task):
    """Walk to a remembered resource, which may turn out to be spent."""

    reads: Any = TRIP_READS
    nearest = None  # memory has already kept the best few
    reach = 0.7

    def on_arrive(self, survivor: Survivor, place: KnownResource) -> None:
        if place.subject.is_spent or place.subject.removed:
            survivor.memory.forget(place)
            raise ActionFailed(f"nothing is left of {place.name}")


class UseResource(VisitResource, CommittedTask):
    """Something with a `capacity` can be used only by one whose turn it is."""

    def __init__(self, *, changed: Iterable[str] | None = None, **settings: Any) -> None:
        """`changed` has every fact that `changes` may give."""
        super().__init__(sets_only=None if changed is None else (*changed, TURN_AT), **settings)

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return {}

    def changes(self, place: KnownResource) -> dict[str, Any]:
        raise NotImplementedError

    def base_cost(self, place: KnownResource) -> float:
        raise NotImplementedError

    def pre(self, place: KnownResource) -> dict[str, Any]:
        if place.kind.capacity is None:
            return self.requires(place)
        return {**self.requires(place), TURN_AT: place.name, "at": place.name}

    def effects(self, place: KnownResource) -> dict[str, Any]:
        changes = self.changes(place)
        return changes if place.kind.capacity is None else {**changes, TURN_AT: None}

    def cost(self, state: State, place: KnownResource) -> float:
        return self.base_cost(place) + risk_of_trip(state, place, place.owner.risk_to)

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        survivor.leave_queue()
        place.subject.take_portion()
        if place.subject.is_spent:
            survivor.memory.forget(place)

    def on_abort(self, survivor: Survivor, place: KnownResource, cause: str) -> None:
        survivor.leave_queue()


class TakePortion(UseResource):
    """Take a portion away, to use later."""

    def duration(self, state: State, place: KnownResource) -> float:
        return self.base_cost(place)

    def base_cost(self, place: KnownResource) -> float:
        return place.kind.gather_seconds

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        survivor.gathered_from[place.kind_name] = place.name


class WaitTurn(VisitResource):
    """Queue where there is room for only so many. A long queue makes somewhere else cheaper."""

    wording = Wording("wait for a turn at {target}")

    def __init__(self, name: str, tag: str) -> None:
        super().__init__(name=name, target=tag, writes=[TURN_AT])

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        return [place for place in survivor.known(str(self.target)) if place.kind.capacity]

    def until(self, place: KnownResource) -> dict[str, Any]:
        return {TURN_AT: place.name}

    def duration(self, state: State, place: KnownResource) -> float:
        queue, now = place.subject.queue, place.owner.world.time
        if place.owner in queue:
            return queue.seconds_until_turn(place.owner)
        return float(max(0, place.wait - (now - place.seen_at)))

    def cost(self, state: State, place: KnownResource) -> float:
        return self.duration(state, place) + risk_of_trip(state, place, place.owner.risk_to)

    def on_arrive(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_arrive(survivor, place)
        survivor.join_queue(place.subject)

    def on_abort(self, survivor: Survivor, place: KnownResource, cause: str) -> None:
        if survivor.facts[TURN_AT] != place.name:  # the next plan may yet use a turn
            survivor.leave_queue()
