"""Putting back where entities are, and the facts of the world and of all in it."""

from __future__ import annotations

from collections.abc import Container, Mapping
from functools import partial
from typing import Any

from goap.agents.agent import Agent
from goap.agents.entity import Entity
from goap.agents.runtime.blackboard import Blackboard
from goap.agents.runtime.entity_facts import EntityFacts, _is_a_fact
from goap.agents.saving.parts import facts_of
from goap.agents.saving.reader import Reader
from goap.agents.saving.shapes import Values
from goap.agents.world import World


def with_gains(saved: Values, given: Mapping[Any, Any], deleted: Container[str]) -> Values:
    """The saved facts, and those that the game has gained since. JSON may have lost their order."""
    known = {f: given[f] for f in given if f in saved or f not in deleted}
    return {f: v for f, v in known.items() if _is_a_fact(f, known)} | saved


def restore_entity(entity: Entity, state: Values, facts: Values) -> None:
    """Nobody is told of the change."""
    entity._position = state["position"]
    entity._is_unplaced &= not any(state["position"])
    if entity.capacity != (capacity := state["capacity"]):
        entity.capacity = int(capacity) if capacity % 1 == 0 else capacity
    if isinstance(entity, Agent):
        entity._body._journey, entity._body._position = None, state["position"]
    own = vars(entity).get("facts")
    own = own.by_name if isinstance(own, Blackboard) else own
    if isinstance(own, dict):
        for fact in facts_of(entity):
            dict.__delitem__(own, fact)
        dict.update(own, facts)


def restore_facts(
    world: World, shared: Values, states: dict[Entity, Values], reader: Reader
) -> None:
    """Each agent then joins the world afresh, which gives it parts with no history."""
    runtime, mirror = world._runtime, world._runtime.mirror
    for agent in world.agents:
        agent.facts.leave()
    taken = {f for e, state in states.items() if isinstance(e, Agent) for f in state["facts"]}
    shared = {fact: value for fact, value in shared.items() if fact not in taken}
    runtime.facts.by_name.clear()
    runtime.facts.by_name.update(shared)
    mirror._published.clear()
    mirror._keys.clear()
    for entity in world.entities:
        if (state := states.get(entity)) is not None:
            given = reader.level.given[entity].facts
            restore_entity(entity, state, with_gains(state["facts"], given, state["deleted_facts"]))
        facts, keys = facts_of(entity), state["shared_facts"] if state else []
        if isinstance(own := vars(entity).get("facts"), EntityFacts):
            own.on_change = partial(mirror.entity_changed, entity)
            mirror._watched[entity.name] = entity, own
            keys = [*keys, *facts]
        for key in keys:
            mirror._register(entity, key)
            if key in facts:
                runtime.facts.by_name[f"{entity.name}.{key}"] = facts[key]
    runtime.agents.clear()
    for entity in world.entities:
        if isinstance(entity, Agent):
            for fact in entity.facts.by_name.keys() & runtime.facts.by_name.keys():
                del entity.facts.by_name[fact]  # a fact that it has gained, but is the world's
            entity.attach_to_runtime(world, runtime)
