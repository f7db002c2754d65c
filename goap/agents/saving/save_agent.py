"""Gathering one agent's state under the keys of the format."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import Any

from goap.agents.actions.task import Task
from goap.agents.agent import Agent
from goap.agents.deciding.binding import Binding
from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.deciding.plan_requests import PlanRequests
from goap.agents.deciding.policy import Challenge
from goap.agents.deciding.step_conditions import _CHECK, _OFFER
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import Experience
from goap.agents.movement.body import Body
from goap.agents.movement.navigation import Route
from goap.agents.runtime.planning_budget import PlanRequest
from goap.agents.saving import format as keys
from goap.agents.saving.parts import as_sensors, parts_of, sensors_of, walks_asked_by
from goap.agents.saving.shapes import Values
from goap.agents.saving.values import EXPERIENCE
from goap.agents.saving.writer import Ground, Held, Writer
from goap.model import Action, Goal, Step
from goap.planners import Search


def agent_values(agent: Agent, writer: Writer, experiences: list[Experience]) -> Values:
    """One that is shared goes with the first agent to have it, so `experiences` gathers them."""
    controller, context, doors, schedule = parts_of(agent)
    given, goals, runtime = writer.given_to(agent), agent.goals, context.runtime
    # One that has taken the name of an agent of the level is restored onto that agent.
    namesakes = writer.given_to(writer.level.entities.get(agent.name))
    experience = agent.actions.learner.experience
    if experience in experiences:
        experience = None
    elif experience is not None:
        experiences.append(experience)
    plan = controller.plan or controller._cut_short
    sensing = {sensor.name for sensor in sensors_of(agent)}
    return keys.AGENT.take(
        agent,
        needs=[(need.fact, need.rate, need.critical, need.weight) for need in agent.needs],
        bounds=agent.bounds,
        actions=[Held(task, agent) for task in agent.actions],
        dropped_actions=_lacking((*given.tasks, *namesakes.tasks), agent.actions),
        goals=[Held(goal, agent) for goal in goals._goals.values()],
        dropped_goals=_lacking((*given.goals, *namesakes.goals), goals),
        pushed_goals=[(Held(goal, agent), root) for goal, root in goals._pushed.values()],
        facts_before_goals=goals._before,
        sensors=[
            {
                "name": entry.sensor.name,
                "period": entry.sensor.period,
                "due": entry.due,
                "first": entry.timers[0] if len(entry.timers) == 2 else None,
                "repeat": entry.timers[-1] if entry.timers else None,
            }
            for entry in schedule._entries
        ],
        dropped_sensors=[
            sensor.name for sensor in as_sensors(given.sensors) if sensor.name not in sensing
        ],
        sensors_stopped_at=schedule._stopped_at,
        body=_body(agent._body),
        doors=keys.DOORS.take(doors, is_watching=doors._map is not None),
        beliefs=keys.BELIEFS.take(context.beliefs),
        memory=keys.MEMORY.take(
            agent.memory, known=[r for rs in agent.memory.values() for r in rs]
        ),
        experience=experience and EXPERIENCE.take(experience),
        cooldowns=[
            {**cooldown._asdict(), "action": _held(task, agent)}
            for task, cooldowns in agent.actions.cooldowns.by_task.items()
            for cooldown in cooldowns.values()
        ],
        holds=runtime.reservations.held_by(agent),
        awaits=runtime.reservations.awaited_by(agent),
        claims=runtime.claims._by_agent.get(agent, {}),
        plan=plan and _plan(plan, agent, is_cut_short=controller.plan is None),
        step=controller.step and _step(controller.step, agent),
        thinking=_thinking(agent),
    )


def _lacking(given: Sequence[Task | Goal], held: Container[str]) -> list[str]:
    return [*dict.fromkeys(each.name for each in given if each.name not in held)]


def _body(body: Body) -> Values:
    journey, gaze = body._journey, body._gaze
    is_route = type(journey) is Route
    return keys.BODY.take(
        body,
        walk=body.walk,
        route=keys.ROUTE.take(journey) if is_route else None,
        sets_off_again=body.is_finding_way or (not is_route and body.is_walking),
        looks_at_entity=gaze if isinstance(gaze, Entity) else None,
        looks_at_point=gaze if isinstance(gaze, tuple) else None,
    )


def _held(task: Task, agent: Agent) -> Held:
    offerers = agent._world_runtime.entities.members.get(task, ())
    return Held(task, agent if task in agent.actions else next(iter(offerers), agent))


def _ground(binding: Binding, agent: Agent, action: Action) -> Ground:
    try:
        task = binding.task_of(Step(action, 0))
    except KeyError:  # it is on offer, but was passed over
        task = _task_behind(action, agent) or Task(name=action.name)
    return Ground(action, _held(task, agent))


def _task_behind(action: Action, agent: Agent) -> Task | None:
    offers = agent._world_runtime.offers_of(getattr(action.place, "subject", action.place))
    return next((task for task in (*offers, *agent.actions) if task.name == action.name), None)


def _planned(step: Step, task: Task, agent: Agent) -> Values:
    action = Ground(step.action, _held(task, agent))
    return {"action": action, "cost": step.cost, "duration": step.duration, "walk": step.walk}


def _plan(plan: PlanMonitor, agent: Agent, *, is_cut_short: bool) -> Values:
    return keys.PLAN.take(
        plan,
        goal=Held(plan.goal, agent),
        aim=None if plan.aim is plan.goal else plan.aim.alternatives,
        steps=[_planned(step, plan.task_of(step), agent) for step in plan.plan.steps],
        cost=plan.plan.cost,
        bound=plan.plan.bound,
        draws=plan._draws,
        is_cut_short=is_cut_short,
    )


def _step(step: StepRunner, agent: Agent) -> Values:
    approach, conditions = step._approach, step._conditions
    waiting: Any = step._timer and step._timer.callback
    return keys.STEP.take(
        step,
        then=waiting.args[0].__name__ if waiting else "_work",
        planned=_planned(step.step, step.task, agent),
        approach=keys.APPROACH.take(approach, is_on_its_walk=approach._walk is agent._body.walk),
        conditions=keys.STEP_CONDITIONS.take(
            conditions,
            action=Ground(conditions.action, _held(step.task, agent)),
            excused_facts=conditions._excused - {_CHECK, _OFFER},
            is_check_excused=_CHECK in conditions._excused,
            is_offer_excused=_OFFER in conditions._excused,
        ),
        until=step.awaited and step.awaited.conditions,
        paused_at=getattr(step, "_paused_at", 0),
        trial=step.trial and keys.TRIAL.take(step.trial),
        is_being_given_up=parts_of(agent).controller._giving_up is step,
    )


def _thinking(agent: Agent) -> Values:
    controller, binding = parts_of(agent).controller, agent.actions.binding
    news, watch, asked = controller._news, controller._idle_watch, controller._asked
    ground, has_budget = partial(_ground, binding, agent), agent._world_runtime.budget is not None
    outlook = None if binding.outlook is news._outlook else binding.outlook
    return keys.THINKING.take(
        controller,
        has_first_turn=controller._turn._is_urgent,
        blocked={name: failure.reason for name, failure in controller.requests.blocked.items()},
        witnesses=[
            {**witness._asdict(), "goal": Held(witness.goal, agent)}
            for name, witness in sorted(agent.actions.targets._witnesses.items())
            if name in agent.goals and agent.goals[name] is witness.goal
        ],
        news=keys.NEWS.take(news, outlook=news._outlook and keys.OUTLOOK.take(news._outlook)),
        idle_watch=keys.IDLE_WATCH.take(
            watch, last_seen=_last_seen(watch._last, agent) if watch._timer else None
        ),
        binding={
            "actions": [*map(ground, binding.actions)],
            "goals": [*_goals_asked(binding, agent)],
            "denied": {_held(task, agent): each for task, each in binding.denied.items()},
            "chosen": binding.chosen,
            "lifted": {
                _held(t, agent): [a.place for a in each] for t, each in binding.lifted.items()
            },
            "passed_over": [[*map(ground, group)] for group in binding.thinned if has_budget],
            "standing_for_more": binding.standing_for_more,
            "openings": binding.openings,
            "considered": binding.considered and [_held(t, agent) for t in binding.considered],
            "has_outlook_of_news": outlook is None and binding.outlook is not None,
            "outlook": outlook and keys.OUTLOOK.take(outlook),
        },
        search=_search(controller.requests, ground),
        decision=asked
        and {
            "why": asked.why,
            "goals": _ranked(asked.goals, agent),
            "rivals": _ranked(asked.rivals, agent) if isinstance(asked, Challenge) else None,
            "is_second_look": asked.is_second_look,
        },
    )


def _goals_asked(binding: Binding, agent: Agent) -> Iterator[tuple[Held, object, object]]:
    for asked, ground in zip(binding.asked, binding.goals, strict=True):
        goal: Goal = next((each for each in agent.goals if each.name == asked.name), asked)
        yield Held(goal, agent), asked.priority, ground.alternatives if asked.template else None


def _search(requests: PlanRequests, ground: Callable[[Action], Ground]) -> Values | None:
    """None too for a wait for routes, which is saved with them."""
    request = requests.pending or requests._improving
    if not isinstance(request, PlanRequest):
        return None
    problem, search = request.problem, request._search
    effort = search.effort if isinstance(search, Search) else 0
    return keys.SEARCH.take(
        requests,
        facts=dict(problem.state.stored),
        position=problem.position,
        speed=problem.speed,
        positions=problem.positions or {},
        walks=walks_asked_by(problem),
        effort=effort if request.is_open else None,
        is_improving=requests.pending is None,
        has_answer=request.has_answer,
        offered=request._offered,
        done_since=[*map(ground, requests._done_since)] if requests.pending is None else [],
    )


def _ranked(goals: Sequence[Ranked], agent: Agent) -> list[tuple[Held, float, Held | None]]:
    return [
        (Held(g, agent), priority, None if root is None else Held(root, agent))
        for g, priority, root in goals
    ]


def _last_seen(outcome: Any, agent: Agent) -> list[tuple[Ground, object, object]] | None:
    """None if it has a task that is gone, as the next look then differs whatever it finds."""
    seen = []
    for action, place, is_allowed in outcome or ():
        if (task := _task_behind(action, agent)) is None:
            return None
        seen.append((Ground(action, _held(task, agent)), place, is_allowed))
    return None if outcome is None else seen
