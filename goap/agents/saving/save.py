"""`World.save`: gathering the world's state under the keys of the format. It changes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from goap.agents.agent import Agent
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import Experience
from goap.agents.runtime.clock import GameTimer, Timer
from goap.agents.runtime.level import name_of_call
from goap.agents.saving.attributes import attributes_of
from goap.agents.saving.format import BUDGET, FORMAT, WORLD
from goap.agents.saving.parts import facts_of, parts_of
from goap.agents.saving.save_agent import agent_values
from goap.agents.saving.save_routes import route_values
from goap.agents.saving.shapes import Unfit, Values
from goap.agents.saving.terms import in_fixed_order
from goap.agents.saving.values import EXPERIENCE, can_be_written
from goap.agents.saving.writer import Held, Writer
from goap.agents.world import World
from goap.errors import ModelError


def save(world: World) -> dict[str, Any]:
    runtime = world._runtime
    clock = runtime.clock
    is_mid_change = clock._running and not isinstance(clock._current, GameTimer)
    if is_mid_change or runtime.events.actor is not None:
        raise ModelError("a world cannot be saved from a hook or a sensor; use world.after(0, ...)")
    return write(world, Writer(world, runtime.close_level()))


def write(world: World, writer: Writer) -> dict[str, Any]:
    writer.level.has_saves = True
    try:
        return {**WORLD.write(_world_values(world, writer), writer), **writer.tables()}
    except Unfit as unfit:
        raise ModelError(f"{_place_in(world, unfit)}: {unfit.cause}") from None
    except RecursionError:
        raise ModelError("a save cannot hold a value that contains itself") from None


def _place_in(world: World, unfit: Unfit) -> str:
    """With an entity's name in place of its number."""
    first, _, rest = unfit.place.partition("].")
    if first.startswith("entities["):
        return f"{world.entities[int(first.removeprefix('entities['))].label_in_errors}, {rest}"
    return unfit.place


def _world_values(world: World, writer: Writer) -> Values:
    runtime, level = world._runtime, writer.level
    clock, kept, streams = runtime.clock, runtime.kept, runtime.streams
    facts = runtime.own_facts()
    experiences: list[Experience] = []
    return {
        "format": FORMAT,
        "seed": world.seed,
        "tick": clock.tick,
        "part_of_tick": clock._remainder,
        "dimensions": runtime.dimensions.count or None,
        "random": world.random.getstate(),
        "streams": {
            k: s.getstate() for k, s in sorted({**streams.live, **streams.unclaimed}.items())
        },
        "facts": facts,
        "deleted_facts": [fact for fact in level.facts if fact not in facts],
        "entities": [_entity_values(entity, writer, experiences) for entity in world.entities],
        "removed_entities": [name for name in level.names if name not in world],
        "attributes": attributes_of(world, writer.containers),
        "kept": {
            name: attributes
            for name, thing in kept.items()
            if not isinstance(thing, type | Entity)
            and (attributes := attributes_of(thing, writer.containers))
        },
        "kept_randoms": {n: r.getstate() for n, r in kept.items() if isinstance(r, Random)},
        "kept_experiences": {
            n: EXPERIENCE.take(e) for n, e in kept.items() if isinstance(e, Experience)
        },
        "reservations": _reservations(world),
        "offers": runtime.offers.tags_of,
        "offerers": {
            task: runtime.entities.members.get(task, ()) for task in runtime.offers.tags_of
        },
        "classes": [
            {
                "group": group,
                "signature": signature,
                "order": [*(min(c, key=_name) for c in each.classes.values()), *each.walkers],
            }
            for group, partitions in runtime.entities._partitions.items()
            for signature, each in partitions.items()
        ],
        "timers": [*_game_timers(writer)],
        "level_timers": [*level.timers],
        "aborts": [*_aborts(writer)],
        **_listeners(world),
        "next_phase": runtime._phase,
        "budget": _budget(world, writer),
        "routes": route_values(writer),
        "throttle": runtime.throttle
        and {
            "timer": _timer_for(runtime.throttle._make_calls, writer),
            "queue": runtime.throttle._queue,
        },
    }


def _name(entity: Entity) -> str:
    return entity.name


def _entity_values(entity: Entity, writer: Writer, experiences: list[Experience]) -> Values:
    runtime, given, facts = entity._world_runtime, writer.given_to(entity), facts_of(entity)
    offers = runtime.offers_of(entity)
    return {
        "name": entity.name,
        "tags": entity.tags,
        "position": entity._body.tracked_position if isinstance(entity, Agent) else entity.position,
        "capacity": entity.capacity,
        "facts": facts,
        "deleted_facts": [f for f in given.facts if f and isinstance(f, str) and f not in facts],
        "shared_facts": runtime.mirror._keys.get(entity.name, (None, ()))[1],
        "offers": [Held(task, entity) for task in offers],
        "dropped_offers": [task.name for task in given.offers if task not in offers],
        "attributes": attributes_of(entity, writer.containers),
        "agent": agent_values(entity, writer, experiences) if isinstance(entity, Agent) else None,
    }


def _reservations(world: World) -> list[Values]:
    claims, queues = world.reservations._claims, world.reservations._queues
    return [
        {"entity": entity, "holders": claims.get(entity, {}), "queue": queues.get(entity, {})}
        for entity in sorted({**claims, **queues}, key=in_fixed_order)
    ]


def _game_timers(writer: Writer) -> Iterator[Values]:
    in_level = {
        entry.timer: (name, nth)
        for name, entries in writer.level.timers.items()
        for nth, entry in enumerate(entries)
    }
    for timer in writer.game_timers:
        name, nth = in_level.get(timer) or (name_of_call(timer.callback), None)
        origin = timer.origin
        is_steps = isinstance(origin, StepRunner) and origin.actor in writer.world
        yield {
            "name": name,
            "nth_in_level": nth,
            "turn": writer.turns[timer],
            "call": timer.callback if can_be_written(timer.callback, writer) else None,
            "set_by": writer.step_of(origin) if is_steps else None,  # type: ignore[arg-type]
        }


def _aborts(writer: Writer) -> Iterator[Values]:
    """Those that `interrupt` and a handle's `fail` have asked for."""
    for timer in writer.turns:
        call = timer.callback
        if isinstance(call, partial) and getattr(call.func, "__func__", None) is StepRunner.abort:
            step = call.func.__self__  # type: ignore[attr-defined]
            if not step.is_over:
                cause, has_failed = str(call.args[0]), "failed" in call.keywords
                yield {
                    "agent": step.actor,
                    "cause": cause,
                    "has_failed": has_failed,
                    "timer": timer,
                }


def _listeners(world: World) -> Values:
    """Their order is that in which agents wake."""
    known: dict[object, tuple[Agent, str]] = {}
    for agent in world.agents:
        controller, _, doors, _ = parts_of(agent)
        known[controller.triggers.notice] = agent, "plan"
        known[controller._news._notice] = agent, "news"
        known[doors.notice] = agent, "doors"
        if controller.step is not None:
            known[controller.step._target_moved] = agent, "step"
    by_topic = world._runtime.events._listeners
    return {
        "listeners": [
            (topic, [known[each] for each in by_topic[topic] if each in known])
            for topic in sorted(by_topic, key=in_fixed_order)
        ],
        "news_readers": [known[each][0] for each in world._runtime.entities._watchers],
    }


def _timer_for(call: object, writer: Writer) -> Timer | None:
    return next((timer for timer in writer.turns if timer.callback == call), None)


def _budget(world: World, writer: Writer) -> Values | None:
    if (budget := world._runtime.budget) is None:
        return None
    owners: dict[object, Agent] = {}
    for agent in world.agents:
        controller = parts_of(agent).controller
        owners[controller._turn] = owners[controller._idle_watch] = agent
        owners[controller.requests.pending] = owners[controller.requests._improving] = agent
    return BUDGET.take(
        budget,
        searches=[owners.get(request) for request in budget._searches],
        improving=[owners.get(request) for request in budget._improving],
        turns=[owners[turn] for turn in budget._turns],
        polls=[owners[watch] for watch in budget._polls],
    )
