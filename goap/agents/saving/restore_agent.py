"""Putting back one agent: what it has, knows and is doing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from goap.agents.actions.task import overrides
from goap.agents.agent import Agent
from goap.agents.entity import Entity
from goap.agents.knowledge.sensors import Sensor, _Scheduled
from goap.agents.movement.navigation import Route
from goap.agents.movement.reach import Walk
from goap.agents.runtime.clock import TICKS_PER_SECOND
from goap.agents.runtime.events import OWN_ACTIONS
from goap.agents.saving import format as keys
from goap.agents.saving.catalogue import latest
from goap.agents.saving.parts import as_sensors, parts_of, sensors_of
from goap.agents.saving.reader import Reader
from goap.agents.saving.restore_decisions import RestoredDecisions, set_call
from goap.agents.saving.shapes import Values
from goap.agents.saving.values import EXPERIENCE, LACKING
from goap.model import Need
from goap.model.bounds import Bounds, as_bounds

_CHANGED = "the game has changed since it was saved"


class RestoredAgent:
    """Making one restores all but its decisions, which wait until every agent is in its place.

    `is_changed` says that the level has other entities than the saved game had.
    """

    def __init__(self, agent: Agent, values: Values, reader: Reader, *, is_changed: bool) -> None:
        self.agent, self.values, self._reader = agent, values, reader
        self.controller, self._context, self.doors, self._schedule = parts_of(agent)
        self._given, self._is_changed = reader.level.given[agent], is_changed
        self.has_lost_a_timer = False
        self.overdue: list[Callable[[], object]] = []
        """What must be called once the world is whole again."""
        self._restore_sensors()
        keys.AGENT.put(agent, values)
        self._restore_needs()
        self._restore_actions_and_goals()
        self._restore_body(values["body"])
        self._restore_knowledge()

    def _restore_sensors(self) -> None:
        agent, schedule, values = self.agent, self._schedule, self.values
        clock, phase, given = (
            self._context.runtime.clock,
            values["phase"],
            as_sensors(self._given.sensors),
        )
        spare, entries = [*dict.fromkeys((*given, *sensors_of(agent)))], []
        schedule.stop()
        for saved in values["sensors"]:
            if (sensor := self._take_sensor(spare, saved)) is None:
                self._reader.note(f"{agent.name!r} has no sensor {saved['name']!r}")
                continue
            entries.append(entry := _Scheduled(sensor, schedule._run, saved["due"]))
            first_call, repeated_call = entry.calls(clock, phase or 0)
            set_call(saved["first"], first_call)
            set_call(saved["repeat"], repeated_call)
            entry.timers = tuple(filter(None, (saved["first"], saved["repeat"])))
        is_running = phase is not None and not values["body"]["is_paused"]
        schedule._entries, schedule._stopped_at = entries, values["sensors_stopped_at"]
        schedule._running_on = (clock, phase) if is_running else None
        known = {*(each["name"] for each in values["sensors"]), *values["dropped_sensors"]}
        sensors = (*(e.sensor for e in entries), *(s for s in given if s.name not in known))
        if sensors != as_sensors(self._context.runtime.given_to(agent).sensors):
            vars(agent)["_Agent__sensors"] = sensors
        if phase is not None and len(sensors) > len(entries):
            self.overdue.append(partial(schedule.replace, sensors))

    @staticmethod
    def _take_sensor(spare: list[Sensor], saved: Values) -> Sensor | None:
        for sensor in spare:
            if sensor.name == saved["name"]:
                spare.remove(sensor)
                is_same = sensor.period == saved["period"]
                return sensor if is_same else attrs.evolve(sensor, period=saved["period"])
        return None

    def _restore_needs(self) -> None:
        agent, beliefs, given = self.agent, self._context.beliefs, self._given.facts
        needs = {need[0]: Need(*need) for need in self.values["needs"]}
        gained = [n for n in agent.needs if n.fact not in needs and n.fact in given]
        agent.needs = (*needs.values(), *gained)
        agent.bounds = as_bounds({**agent.bounds, **self.values["bounds"]})
        beliefs.bounds = beliefs.values.bounds = Bounds({**agent.world.bounds, **agent.bounds})
        keys.BELIEFS.put(beliefs, self.values["beliefs"])
        set_call(self.values["needs_timer"], beliefs.catch_up_needs)
        self.overdue.append(agent._start_needs)

    def _restore_actions_and_goals(self) -> None:
        agent, values, given = self.agent, self.values, self._given
        tasks = self._held("action", values["actions"], given.tasks, values["dropped_actions"])
        agent.actions._tasks.clear()
        agent.actions._tasks.update(tasks)
        roots = {goal.name: root for goal, root in values["pushed_goals"]}
        saved = [*values["goals"], *(goal for goal, _ in values["pushed_goals"])]
        goals = self._held("goal", saved, given.goals, values["dropped_goals"])
        agent.goals._goals = {name: goal for name, goal in goals.items() if name not in roots}
        agent.goals._pushed = {
            name: (goals[name], root)
            for name, root in roots.items()
            if name in goals and (root is None or root in goals)
        }
        agent.goals._before = values["facts_before_goals"]

    def _held(self, noun: str, saved: list[Any], given: Any, dropped: list[str]) -> Values:
        """By name: those saved that the game still has, and those that it has gained."""
        reader, known = self._reader, {*(each.name for each in saved), *dropped}
        lost = [each for each in saved if reader.is_stand_in(each)]
        gained = [new for each in given if each.name not in known and (new := latest(each))]
        for each in lost:
            reader.note(f"{self.agent.name!r} has no {noun} {each.name!r}")
        is_redefined = any(reader.is_changed(each) for each in saved)
        self._is_changed = self._is_changed or bool(lost or gained or is_redefined)
        return {each.name: each for each in (*saved, *gained) if not reader.is_stand_in(each)}

    def _restore_body(self, saved: Values) -> None:
        body = self.agent._body
        keys.BODY.put(body, saved)
        body.walk = saved["walk"] and Walk(*saved["walk"])
        body._gaze = saved["looks_at_point"] or saved["looks_at_entity"]
        body._placed_until = -1
        if (route := saved["route"]) is not None:
            journey = Route(route["points"], route["speed"], 0, route["factors"])
            journey.length, journey.seconds = min(journey.length, route["length"]), route["seconds"]
            body._journey = journey
            body._arrival = saved["departed"] + round(journey.seconds * TICKS_PER_SECOND)
        if saved["sets_off_again"]:
            self.overdue.append(self._set_off_again)
        if self.values["doors"]["is_watching"]:
            self.agent._navigator_as_now()
        keys.DOORS.put(self.doors, self.values["doors"])
        set_call(self.doors._timer, self.doors._report)

    def _set_off_again(self) -> None:
        """The walk was in the hands of the game's navigator, or its route was being sought."""
        body = self.agent._body
        assert body.walk is not None
        if body.is_finding_way:  # its search was restored
            return
        was_waiting, body._is_waiting = body._is_waiting, False
        if not body._depart(body.walk) or was_waiting or not body.is_walking:
            body._on_route()

    def _restore_knowledge(self) -> None:
        agent, memory, inventory = self.agent, self.agent.memory, self.agent.inventory
        keys.MEMORY.put(memory, self.values["memory"])
        memory._known = {tag: {} for tag in memory._lists}
        memory._as_tuples.clear()
        for recollection in self.values["memory"]["known"]:
            if recollection.tags[0] in memory._known and not self._is_lost(recollection.subject):
                memory._known[recollection.tags[0]][recollection.subject] = recollection
            else:
                recollection.removed = self._is_changed = True
        for slot, thing in tuple(inventory._things.items()):
            if thing is LACKING or self._is_lost(thing):
                self.overdue.append(partial(inventory.take, slot))
        if (experience := agent.actions.learner.experience) and self.values["experience"]:
            EXPERIENCE.put(experience, self.values["experience"])

    def _is_lost(self, thing: object) -> bool:
        """Whether it was in the saved world, and is not in this one."""
        is_saved = isinstance(thing, Entity) and self._reader.entities.get(thing.name) is thing
        return is_saved and thing not in self.agent.world

    def restore_decisions(self) -> None:
        self.decisions = RestoredDecisions(self.agent, self.values, self._reader)
        self.overdue += self.decisions.overdue

    def listeners(self) -> dict[str, Any]:
        controller = self.controller
        return {
            "plan": controller.triggers.notice,
            "news": controller._news._notice,
            "doors": self.doors.notice,
            "step": controller.step and controller.step._target_moved,
        }

    def go_on(self) -> None:
        """Do what had to wait. If the game has changed, check the plan and look for a better."""
        for call in self.overdue:
            call()
        controller = self.controller
        if self._is_changed and self.values["phase"] is not None:
            if controller.plan is not None:
                controller.plan.is_in_doubt = True
            controller.triggers.notice(OWN_ACTIONS)
            controller.triggers.suggest(_CHANGED, at_once=True)
        if controller.step is not None:  # until `hold_step` is called again
            controller.step.is_held = False

    def end_step_if_stranded(self) -> None:
        """A held step must not wait for a handle or a timer that the game no longer has."""
        step, saved = self.controller.step, self.values["step"]
        if step is None or step.is_held:
            return
        step.is_held = saved["is_held"]
        has_its_own_end = step.awaited is not None or overrides(step.task, "on_update")
        is_set_by_step = any(t.origin is step for t, _ in self._reader.timers if t.callback)
        may_end = (is_set_by_step or has_its_own_end) and not self.has_lost_a_timer
        has_handle = self.agent in self._reader.handled
        if step.is_held and not (may_end or has_handle or saved["is_told_to_finish"]):
            self.agent.interrupt("what it waited for was not saved")
