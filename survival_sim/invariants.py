"""What always holds in a survival world."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from goap.grid import line_of_sight
from survival_sim.actions.resource_use import UseResource
from survival_sim.body.creature import Creature
from survival_sim.body.provisions import carried_by
from survival_sim.body.resource_memory import KnownResource
from survival_sim.config.levels import FULL, RESOURCE_TAGS
from survival_sim.simulation import Survival

MEMORY_SIZE = 5


def violations(sim: Survival) -> list[str]:
    """A sentence for each rule that is broken. Ask between updates; it changes nothing."""
    checks = (
        _levels,
        _walls,
        _memories,
        _beliefs,
        _deaths,
        _reservations,
        _portions,
        _capacities,
        _hunts,
        _meals,
        _orders,
    )
    return [violation for check in checks for violation in check(sim)]


def _levels(sim: Survival) -> Iterator[str]:
    for creature in (*sim.survivors, *sim.predators):
        for fact in sim.drives:
            if not 0 <= (level := creature.facts.get(fact, 0)) <= FULL:
                yield f"{creature.name} has a {fact} of {level}"


def _walls(sim: Survival) -> Iterator[str]:
    ground = sim.terrain.walking
    for entity in (*sim.world.agents, *sim.resources):
        if not ground.open_cells_at(entity.position):
            yield f"{entity.name} is inside something solid, at {entity.position}"
    for agent in sim.world.agents:
        for start, end in pairwise(agent.path):
            if not line_of_sight(ground, start, end):
                yield f"{agent.name} is walking through something solid, from {start} to {end}"


def _memories(sim: Survival) -> Iterator[str]:
    for survivor in sim.survivors:
        for tag, known in survivor.memory.items():
            if len(known) > MEMORY_SIZE:
                yield f"{survivor.name} remembers {len(known)} of {tag}"
            if len({each.name for each in known}) < len(known):
                yield f"{survivor.name} remembers one {tag} twice"


def _deaths(sim: Survival) -> Iterator[str]:
    creatures: list[Creature] = [*sim.survivors, *sim.predators]
    for creature in creatures:
        if not creature.alive == creature.in_world == (creature.facts["health"] > 0):
            yield f"{creature.name} is neither alive nor dead"
        is_active = creature.step is not None or creature.plan is not None or creature.is_walking
        if not creature.alive and (is_active or sim.world.reservations.held_by(creature)):
            yield f"{creature.name} is dead, but still does or holds something"


def _reservations(sim: Survival) -> Iterator[str]:
    reservations = sim.world.reservations
    for agent in sim.world.agents:
        in_use = [*agent.inventory.values(), None if agent.step is None else agent.step.target]
        for held in reservations.held_by(agent):
            holders = reservations.holders(held)
            if held not in in_use or agent not in holders or len(holders) > held.capacity:
                yield f"{agent.name} has no right to its reservation of {held.name}"


def _portions(sim: Survival) -> Iterator[str]:
    for resource in sim.resources:
        if not 0 <= (resource.portions or 0) <= (resource.kind.portions or 0):
            yield f"{resource.name} has {resource.portions} portions of {resource.kind.portions}"
    for survivor in sim.survivors:
        for name, count in carried_by(survivor, sim.kinds).items():
            if not 0 <= count <= sim.kinds[name].carry:
                yield f"{survivor.name} carries {count} of {name}"


def _capacities(sim: Survival) -> Iterator[str]:
    users = Counter(
        cast(KnownResource, survivor.step.target).subject
        for survivor in sim.survivors
        if survivor.step and isinstance(survivor.actions[survivor.step.name], UseResource)
    )
    for resource, count in users.items():
        if count > (resource.kind.capacity or count):
            yield f"{count} are using {resource.name}, which has room for {resource.kind.capacity}"


def _beliefs(sim: Survival) -> Iterator[str]:
    for survivor in sim.survivors:
        for tag in RESOURCE_TAGS if survivor.alive else ():
            for place in survivor.memory[tag]:
                if place.kind != survivor.knowledge.kind_of(place.subject):
                    yield f"{survivor.name} does not believe of {place.name} what its team does"


def _orders(sim: Survival) -> Iterator[str]:
    for name, team in sim.teams.items():
        for member, order in team.orders.items():
            if order.leader is not team.leader or member.team != name:
                yield f"{member.name} has an order from {order.leader.name}, who does not lead it"


def _hunts(sim: Survival) -> Iterator[str]:
    for survivor, member in sim.combat.hunts.members.items():
        if member.party.get(survivor) is not member:
            yield f"{survivor.name} hunts {member.quarry.name}, but is not in the party"
        if any(other.team != survivor.team for other in member.party):
            yield f"{survivor.name} hunts {member.quarry.name} with a rival"


def _meals(sim: Survival) -> Iterator[str]:
    for survivor in sim.survivors:
        died_at, meals = survivor.died_at, survivor.consumed
        if died_at is not None and meals and meals[-1]["t"] > round(died_at, 2):
            yield f"{survivor.name} had {meals[-1]['object']} after dying"
