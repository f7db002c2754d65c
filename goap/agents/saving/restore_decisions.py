"""Putting back an agent's plan, its step, and what it knew when it last planned."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import attrs

from goap.agents.actions.task import Task
from goap.agents.agent import Agent
from goap.agents.deciding.binding import Binding
from goap.agents.deciding.cooldowns import _Cooldown
from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.learning import Trial
from goap.agents.deciding.news import Outlook, _Look
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.deciding.plan_requests import goals_to_pose
from goap.agents.deciding.policy import Challenge, Replan
from goap.agents.deciding.selection import Mentions, Selection
from goap.agents.deciding.step_conditions import _CHECK, _OFFER
from goap.agents.deciding.step_runner import Phase, StepRunner
from goap.agents.deciding.targets import _Witness
from goap.agents.movement.wayfinder import RouteRequest
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.planning_budget import PlanRequest
from goap.agents.saving import format as keys
from goap.agents.saving.parts import parts_of, walks_asked_by
from goap.agents.saving.reader import Reader
from goap.agents.saving.rebinding import Rebinder
from goap.agents.saving.shapes import Values
from goap.errors import GoapError
from goap.model import Action, ActionSet, Goal, NoPlan, Plan, Step
from goap.model.grounding import ground_goal

_NO_FIT = "its saved plan no longer fits"


def set_call(timer: Timer | None, call: Callable[[], object]) -> None:
    if timer is not None:
        timer.callback = call


class RestoredDecisions:
    def __init__(self, agent: Agent, values: Values, reader: Reader) -> None:
        self._agent, self._reader, self._rebinder = agent, reader, Rebinder(agent, reader)
        self._controller, self._context, _, _ = parts_of(agent)
        self._runtime, self._tasks = self._context.runtime, agent.actions
        self.search: PlanRequest | None = None
        self.overdue: list[Callable[[], object]] = []
        thinking = values["thinking"]
        self._asked: Replan | Challenge | None = None
        self._restore_triggers(thinking)
        self._context.beliefs.goals_changed()
        self._adopt(Binding(ActionSet(), {}, {}, []))
        try:
            is_whole = self._restore_binding(thinking["binding"])
            self._restore_idle_watch(thinking["idle_watch"])
            if values["plan"] is not None:
                self._restore_plan(values["plan"], values["step"], values["claims"])
            if is_whole and self._runtime.budget is not None:
                self._asked = self._decision(thinking["decision"])
                if (search := thinking["search"]) and (self._asked or search["is_improving"]):
                    self._restore_search(search)
        except GoapError:  # the next plan will meet the fault too, and report it
            self._controller.plan = self._controller._cut_short = self._controller.step = None
            self._asked = None
            self._adopt(Binding(ActionSet(), {}, {}, []))
        self._restore_cooldowns(values["cooldowns"])
        self._drop_what_did_not_fit(values)

    def _restore_triggers(self, saved: Values) -> None:
        controller, goals = self._controller, {goal.name: goal for goal in self._agent.goals}
        keys.THINKING.put(controller, saved)
        set_call(controller._wake_timer, controller._think_safely)
        set_call(controller.triggers._rethink_timer, controller.triggers._rethink)
        controller._turn._is_urgent = saved["has_first_turn"]
        controller.requests.blocked = {
            name: NoPlan(reason, goals.get(name)) for name, reason in saved["blocked"].items()
        }
        for each in saved["witnesses"]:
            if not self._reader.is_changed(goal := each["goal"]):
                witness = _Witness(goal, tuple(each["entities"]), each["unmet"], each["topics"])
                self._tasks.targets._witnesses[goal.name] = witness
        keys.NEWS.put(news := controller._news, saved["news"])
        news._outlook = self._outlook(saved["news"]["outlook"])
        set_call(news._timer, news._look)

    def _outlook(self, saved: Values | None) -> Outlook | None:
        if saved is None:
            return None
        here, values = saved["selection"]["here"], self._context.beliefs.values
        selection = Selection(self._runtime, Mentions(), values, here, bool)
        keys.OUTLOOK.put(outlook := Outlook(selection, self._runtime, (), set(), ()), saved)
        outlook._seen = {entity: _Look(*look) for entity, look in saved["seen"].items()}
        return outlook

    def _restore_cooldowns(self, saved: list[Values]) -> None:
        cooldowns = self._tasks.cooldowns
        for each in saved:
            task, bound = each["action"], tuple(map(self._rebinder.entity, each["entities"]))
            timer = each["timer"] or Timer(None)
            timer.callback = partial(cooldowns.end, task, bound)
            cooldown = _Cooldown(bound, timer, each["has_no_way"])
            cooldowns.by_task.setdefault(task, {})[tuple(e.name for e in bound)] = cooldown

    # What it last planned with

    def _actions(self, rows: Iterable[Values]) -> list[Action]:
        return [*filter(None, map(self._rebinder.action, rows))]

    def _binding_of(self, rows: Iterable[Values]) -> Binding:
        """Enough of one to tell the task of each of these actions."""
        tasks: dict[str, Task] = dict(self._tasks._tasks)
        offered = {}
        for row in rows:
            if row["target"] is None:
                tasks[row["task"].name] = row["task"]
            else:
                offered[row["task"].name, row["target"].name] = row["task"]
                tasks.setdefault(row["task"].name, row["task"])
        return Binding(ActionSet(), tasks, {}, [], offered=offered)

    def _restore_binding(self, saved: Values) -> bool:
        """Says whether the game still has all of it."""
        tasks, requests = self._tasks, self._controller.requests
        tasks._schemas = {task: tasks._schema_of(task) for task in tasks.usable()}
        actions = self._actions(saved["actions"])
        asked = requests._tried = [goal.settled(priority) for goal, priority, _ in saved["goals"]]
        goals = [
            goal if aim is None else ground_goal(goal, aim)
            for goal, (_, _, aim) in zip(asked, saved["goals"], strict=True)
        ]
        for goal in goals:
            if (failure := requests.blocked.get(goal.name)) is not None:
                requests.blocked[goal.name] = NoPlan(failure.reason, goal)
        lifted = {
            task: [*filter(None, (self._rebinder.lifted(task, each) for each in targets))]
            for task, targets in saved["lifted"].items()
            if not self._reader.is_stand_in(task)
        }
        is_shared = saved["has_outlook_of_news"]
        binding = attrs.evolve(
            self._binding_of(saved["actions"]),
            actions=self._runtime.grounding.action_set(actions),
            denied=saved["denied"],
            thinned=[*filter(None, map(self._actions, saved["passed_over"]))],
            goals=goals,
            asked=asked,
            lifted={task: each for task, each in lifted.items() if each},
            chosen=saved["chosen"],
            standing_for_more=frozenset(saved["standing_for_more"]),
            openings=frozenset(saved["openings"]),
            considered=saved["considered"],
            outlook=self._controller._news._outlook
            if is_shared
            else self._outlook(saved["outlook"]),
        )
        self._adopt(binding)
        return len(actions) == len(saved["actions"])

    def _adopt(self, binding: Binding) -> None:
        self._tasks.binding = binding
        self._context.beliefs.actions_changed(binding.actions.lookup.kinds)

    def _restore_idle_watch(self, saved: Values) -> None:
        watch, seen = self._controller._idle_watch, saved["last_seen"]
        keys.IDLE_WATCH.put(watch, saved)
        set_call(watch._timer, watch._poll)
        watch._last = seen and [(self._rebinder.action(row), *rest) for row, *rest in seen]

    def _decision(self, saved: Values | None) -> Replan | Challenge | None:
        """None too if it was about other goals than the agent has."""
        if saved is None:
            return None
        goals, rivals = ([Ranked(*r) for r in saved[k] or ()] for k in ("goals", "rivals"))
        if [each.goal.name for each in goals] != [goal.name for goal in self._tasks.binding.asked]:
            return None
        if saved["rivals"] is None:
            return Replan(saved["why"], goals, saved["is_second_look"])
        return Challenge(saved["why"], goals, rivals, saved["is_second_look"])

    def await_answer(self, request: PlanRequest | RouteRequest) -> None:
        """Have the saved decision wait for this, or cancel it if there is none."""
        if self._asked is None:
            request.cancel()
            return
        requests, self._controller._asked = self._controller.requests, self._asked
        requests.pending, requests._planner = request, self._agent.planner

    def _restore_search(self, saved: Values) -> None:
        """A search is repeatable, so it is run again as far as it had gone."""
        requests, binding, beliefs = (
            self._controller.requests,
            self._tasks.binding,
            self._context.beliefs,
        )
        with self._context.body.imagined_at(saved["position"]):
            problem = beliefs.problem_as_it_stands(
                goals_to_pose(binding, self._agent.planner),
                binding.actions,
                speed=saved["speed"],
                may_guess=True,
                is_partial=binding.is_partial,
            )
        problem = attrs.evolve(problem, state=saved["facts"])
        keys.SEARCH.put(requests, saved)
        requests._planner, requests._problem = self._agent.planner, problem
        request = PlanRequest(requests._planner, problem, requests._on_answer)
        if request.problem.positions:
            positions = {**request.problem.positions, **saved["positions"]}
            object.__setattr__(request.problem, "positions", positions)
        for key, answers in walks_asked_by(request.problem).items():
            answers.update(saved["walks"][key])
        if saved["effort"] != 0:
            request.work(saved["effort"] or sys.maxsize)
        has_best = getattr(request._search, "best", None) is not None
        request.has_answer = saved["has_answer"] and (has_best or not request.is_open)
        request._offered, self.search = saved["offered"], request
        if saved["effort"] is not None and not request.is_open:  # the game has changed
            request.has_answer = True
            self.overdue.append(self._controller.wake)
        if saved["is_improving"]:
            requests._improving, requests._done_since = request, self._actions(saved["done_since"])
        else:
            self.await_answer(request)

    # What it is doing

    def _step(self, saved: Values) -> Step | None:
        action = self._rebinder.action(saved["action"])
        if action is None:
            return None
        return Step(action, saved["cost"], saved["duration"], saved["walk"])

    def _restore_plan(self, saved: Values, running: Values | None, claims: Values) -> None:
        """With as many of its steps as the game still has. It is then checked as any plan is."""
        controller, goal, steps, done = self._controller, saved["goal"], [], saved["done"]
        for number, each in enumerate(saved["steps"]):
            if (step := self._step(each)) is not None:
                steps.append(step)
            elif number >= saved["done"]:
                break
            else:
                done -= 1
        is_whole = len(steps) - done == len(saved["steps"]) - saved["done"]
        if (goal.template is None) != (saved["aim"] is None) or (
            not is_whole and done == len(steps)
        ):
            return
        aim = goal if saved["aim"] is None else ground_goal(goal, saved["aim"])
        binding = self._tasks.binding
        self._tasks.binding = self._binding_of(each["action"] for each in saved["steps"])
        try:
            found = Plan(steps, aim, cost=saved["cost"], bound=saved["bound"])
            plan = PlanMonitor(goal, found, self._context)
        finally:
            self._tasks.binding = binding
        keys.PLAN.put(plan, {**saved, "done": done})
        if len(steps) == len(saved["steps"]):
            plan._draws = saved["draws"]
        if not is_whole:
            self.overdue.append(partial(controller.alarm, _NO_FIT))
        if running is not None and not self._restore_step(running):
            return
        if saved["is_cut_short"]:
            controller._cut_short = plan
        else:
            controller.plan, controller._has_claims = plan, bool(claims)
            self._runtime.claims.set(self._agent, claims)

    def _restore_step(self, saved: Values) -> bool:
        controller, body = self._controller, self._context.body
        task, planned = saved["planned"]["action"]["task"], self._step(saved["planned"])
        if planned is None or any(map(self._reader.is_stand_in, planned.action.entities)):
            return False
        runner = self._reader.step(self._agent, True)
        ends: Any = {"on_end": controller._step_ended, "on_chase": controller._chasing}
        StepRunner.__init__(runner, task, planned, self._context, **ends)
        keys.STEP.put(runner, saved)
        runner._reserved = [*map(self._rebinder.entity, saved["reserved"])]
        runner._paused_at = saved["paused_at"]
        runner.awaited = None if saved["until"] is None else Goal(task.name, saved["until"])
        set_call(runner._timer, partial(runner._guarded, getattr(runner, saved["then"])))
        keys.APPROACH.put(runner._approach, saved["approach"])
        if saved["approach"]["is_on_its_walk"] and saved["approach"]["destination"]:
            runner._approach._walk = body.walk
        conditions, checked = runner._conditions, saved["conditions"]
        keys.STEP_CONDITIONS.put(conditions, checked)
        conditions.action = self._rebinder.action(checked["action"]) or planned.action
        excusable = (_CHECK, checked["is_check_excused"]), (_OFFER, checked["is_offer_excused"])
        conditions._excused = {*checked["excused_facts"], *(k for k, is_so in excusable if is_so)}
        if saved["trial"] and (experience := self._tasks.learner.experience):
            runner.trial = Trial(experience, planned, 0, 1)
            keys.TRIAL.put(runner.trial, saved["trial"])
        controller.step = runner
        controller._giving_up = runner if saved["is_being_given_up"] else None
        return True

    def _decide_unless_waiting(self, why: str) -> None:
        if self._controller._asked is None:
            self._controller.alarm(why)

    def _drop_what_did_not_fit(self, values: Values) -> None:
        agent, controller, decision = self._agent, self._controller, values["thinking"]["decision"]
        if decision is not None:
            self.overdue.append(partial(self._decide_unless_waiting, decision["why"]))
        if values["plan"] is None or controller.plan or controller._cut_short:
            return
        self._reader.note(f"the plan of {agent.name!r} no longer fits")
        self._reader.step(agent, True).phase = Phase.OVER
        self.overdue.append(partial(controller.alarm, _NO_FIT))
        if values["step"] is not None:
            self.overdue.append(agent._body.stop)
            for entity in values["step"]["reserved"]:
                self.overdue.append(partial(self._runtime.reservations.release, entity, agent))
