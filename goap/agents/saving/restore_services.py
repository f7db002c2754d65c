"""Putting back what a world's agents share: its indexes, reservations, queues and timers."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from goap.agents.entity import Entity
from goap.agents.movement.wayfinder import RouteRequest
from goap.agents.runtime.clock import TICKS_PER_SECOND, Clock, UnsavedTimer
from goap.agents.runtime.entity_index import Partition
from goap.agents.saving.catalogue import latest
from goap.agents.saving.format import BUDGET
from goap.agents.saving.parts import parts_of
from goap.agents.saving.reader import Reader
from goap.agents.saving.restore_agent import RestoredAgent
from goap.agents.saving.restore_decisions import set_call
from goap.agents.saving.shapes import Values
from goap.agents.saving.values import LACKING
from goap.agents.services import Runtime

Restored: TypeAlias = dict[Any, RestoredAgent]
"""By agent."""


def set_time(clock: Clock, world: Values) -> None:
    clock.tick = clock._goal_tick = world["tick"]
    clock.time, clock._remainder = clock.tick / TICKS_PER_SECOND, world["part_of_tick"]


def clear(runtime: Runtime) -> None:
    """Stop every agent, and forget all that they hold, wait for and listen to."""
    agents: Iterable[Any] = runtime.agents
    for agent in agents:
        controller, _, doors, schedule = parts_of(agent)
        controller._is_active = False
        doors.stop()
        schedule.stop()
        agent._body.stop()
        agent._Agent__needs_timer = None
    reservations, claims, index = runtime.reservations, runtime.claims, runtime.entities
    for table in (
        *(reservations._claims, reservations._held, reservations._queues, reservations._waits),
        *(claims.by_fact, claims._by_agent, runtime.events._listeners),
        *(index._partitions, index._watchers),
    ):
        table.clear()
    if (budget := runtime.budget) is not None:
        for queue in (budget._searches, budget._improving, budget._turns, budget._polls):
            queue.clear()
        budget._as_of = budget._improved_at = runtime.clock.tick
        budget.timer = None


def _in_order(items: Iterable[Any], order: Sequence[Any]) -> list[Any]:
    """Those that are not in `order` come last."""
    places = {item: place for place, item in enumerate(order)}
    return sorted(items, key=lambda item: places.get(item, len(places)))


def restore_indexes(
    runtime: Runtime, world: Values, states: dict[Entity, Values], reader: Reader
) -> None:
    index, offers = runtime.entities, runtime.offers
    for entity, state in states.items():
        _restore_offers(entity, state, reader)
    for table in (index.members, index._groups, offers.tags_of, runtime.spatial._hashes):
        table.clear()
    runtime.spatial._entities = dict.fromkeys(index.by_name.values())
    for entity in tuple(index.by_name.values()):
        runtime.regroup(entity)
    for task in _in_order(offers.tags_of, [*world["offers"]]):
        offers.tags_of[task] = world["offers"].get(task, {}) | offers.tags_of.pop(task)
        offerers = _in_order(index.members[task], world["offerers"].get(task, ()))
        index.members[task] = dict.fromkeys(offerers)
    for each in world["classes"]:
        partition = Partition(each["signature"], runtime.facts.by_name)
        index._partitions.setdefault(each["group"], {})[each["signature"]] = partition
        for entity in _in_order(index.members.get(each["group"], ()), each["order"]):
            partition.update(entity, is_member=True)


def _restore_offers(entity: Entity, state: Values, reader: Reader) -> None:
    known = {*(task.name for task in state["offers"]), *state["dropped_offers"]}
    gained = [latest(t) for t in reader.level.given[entity].offers if t.name not in known]
    offers = [task for task in (*state["offers"], *gained) if task and not reader.is_stand_in(task)]
    if tuple(offers) != entity._world_runtime.offers.read(entity):
        with suppress(AttributeError):  # the game works them out in a property
            entity.offers = offers


def restore_reservations(
    runtime: Runtime, world: Values, restored: Restored, reader: Reader
) -> None:
    reservations = runtime.reservations
    for each in world["reservations"]:
        entity = each["entity"]
        if entity.removed and reader.entities.get(entity.name) is entity:  # the level lacks it
            continue
        for holder, count in each["holders"].items():
            if holder is not LACKING and not getattr(holder, "removed", False):
                reservations._claims.setdefault(entity, {})[holder] = count
                reservations._held.setdefault(holder, {})[entity] = None
        for agent, timer in each["queue"].items():
            if agent in restored:
                reservations._queues.setdefault(entity, {})[agent] = timer
                on_turn = restored[agent].controller.requests._on_turn
                reservations._waits.setdefault(agent, ({}, on_turn))[0][entity] = None
                if timer is not None:
                    lapse = reservations._give_up_place
                    timer.callback = partial(lapse, entity, agent, is_forced=True)
    for agent, own in restored.items():
        if agent in reservations._held:
            held = _in_order(reservations._held[agent], own.values["holds"])
            reservations._held[agent] = dict.fromkeys(held)
        if agent in reservations._waits:
            awaited = _in_order(reservations._waits[agent][0], own.values["awaits"])
            reservations._waits[agent] = dict.fromkeys(awaited), own.controller.requests._on_turn


def restore_throttle(runtime: Runtime, saved: Values | None, agents: Restored) -> None:
    """An agent that waited in a queue that this world does not have is served at once."""
    if (throttle := runtime.throttle) is not None:
        throttle._queue.clear()
        throttle._is_due = bool(saved and saved["timer"])
        set_call(saved["timer"] if saved else None, throttle._make_calls)
    for each in [agents[agent] for agent in (saved["queue"] if saved else ()) if agent in agents]:
        has_started = each.values["phase"] is not None
        call = partial(each.agent._ground_changed, None) if has_started else each.agent._start
        if throttle is not None and throttle._is_due:
            throttle._queue[each.agent] = call
        else:
            each.overdue.append(call)


def restore_budget(runtime: Runtime, saved: Values | None, agents: Restored) -> None:
    budget = runtime.budget
    searches = {a: search for a, each in agents.items() if (search := each.decisions.search)}
    turns = [agents[agent] for agent in (saved["turns"] if saved else ()) if agent in agents]
    if budget is not None and saved is not None:
        BUDGET.put(budget, saved)
        set_call(budget.timer, budget.serve)
    if budget is not None and saved is not None and budget.timer is not None:
        for turn in [each.controller._turn for each in turns]:
            turn.is_awaited, budget._turns[turn] = True, turn._begin
        for watch in [agents[a].controller._idle_watch for a in saved["polls"] if a in agents]:
            budget._polls[watch] = watch._look
        for key, queue in (("searches", budget._searches), ("improving", budget._improving)):
            queue.extend(
                searches.pop(a) if a in searches else _cancelled_request() for a in saved[key]
            )
    else:
        for each in turns:
            each.overdue.append(each.controller.wake)
    for agent, request in searches.items():
        if budget is not None and request.is_open:
            agents[agent].overdue.append(partial(budget.submit, request))


def _cancelled_request() -> RouteRequest:
    """It still takes its turn in the queue."""
    request = RouteRequest((), {}, int)
    request.cancel()
    return request


def restore_listeners(runtime: Runtime, world: Values, agents: Restored) -> None:
    listeners = {agent: each.listeners() for agent, each in agents.items()}
    runtime.events._listeners.clear()
    for topic, listening in world["listeners"]:
        for agent, part in listening:
            if listener := listeners.get(agent, {}).get(part):
                runtime.events.subscribe(topic, listener)
                if part == "plan":
                    parts_of(agent).controller.triggers.listening.add(topic)
    for agent in world["news_readers"]:
        news = parts_of(agent).controller._news if agent in listeners else None
        if news is not None and news._outlook is not None:
            runtime.entities.watch(news._outlook.groups, news._notice)
    for each in agents.values():  # for the doors that the level has gained
        for fact in each.doors.facts:
            runtime.events.subscribe(fact, each.doors.notice)


def restore_timers(runtime: Runtime, world: Values, restored: Restored, reader: Reader) -> None:
    clock = runtime.clock
    for timers in clock._due.values():
        for timer in timers:
            if type(timer) is UnsavedTimer:
                due = clock.tick + timer.period
                reader.turns[timer] = _last_in_its_tick(due, timer.period)
            else:
                timer.cancel()
    for each in world["aborts"]:
        step = restored[each["agent"]].controller.step if each["agent"] in restored else None
        if step is not None:
            options = {"failed": True, "is_own_fault": True} if each["has_failed"] else {}
            set_call(each["timer"], partial(step.abort, each["cause"], **options))
    for each, (timer, like) in zip(world["timers"], reader.timers, strict=True):
        call = each["call"] if callable(each["call"]) else like
        is_for_the_lost = reader.is_stand_in(getattr(getattr(call, "func", call), "__self__", None))
        timer.callback = None if is_for_the_lost else call
        timer.origin = each["set_by"] and reader.step(*each["set_by"])
        reader.turns[timer] = each["turn"]
        if timer.callback is None:
            reader.note(f"the timer {each['name']} must be set again")
            if each["set_by"] and each["set_by"][1] and each["set_by"][0] in restored:
                restored[each["set_by"][0]].has_lost_a_timer = True
    _keep_gained_timers(clock, world, reader)

    clock._due.clear()
    for timer, turn in sorted(reader.turns.items(), key=lambda t: (t[1]["tick"], t[1]["order"])):
        if timer.callback is not None:
            timer.due, timer.period, timer.chain = turn["due"], turn["period"], 0
            clock._due.setdefault(turn["tick"], deque()).append(timer)
    clock._ticks[:] = clock._due
    clock._waiting = sum(map(len, clock._due.values()))


def _keep_gained_timers(clock: Clock, world: Values, reader: Reader) -> None:
    """Those of the level that the saved game never had run as if they had been there all along."""
    known = set(world["level_timers"])
    for name, entries in reader.level.timers.items():
        for timer, callback, due in () if name in known else entries:
            if timer.period:
                due += max(0, math.ceil((clock.tick + 1 - due) / timer.period)) * timer.period
            if timer not in reader.turns:
                due, timer.callback = max(due, clock.tick + 1), callback
                reader.turns[timer] = _last_in_its_tick(due, timer.period)


def _last_in_its_tick(due: float, period: float) -> Values:
    return {"tick": round(due), "order": math.inf, "due": due, "period": period}
