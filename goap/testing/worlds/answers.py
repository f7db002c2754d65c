"""What a game's tasks say, and the planning terms in which the laws are judged."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from goap.agents import Agent, GridNavigator, Navigator, Task, World
from goap.agents.actions.own_settings import params_of
from goap.model import Action, Goal, Problem, Step
from goap.model.conditions import Condition
from goap.model.grounding import instantiated
from goap.model.parameters import TARGET, in_condition, in_fact, in_value
from goap.testing.worlds.spies import has_own


class Offers:
    """The latest answers of each agent's `targets` methods.

    They are overheard, as asking could draw random numbers and so change the run.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._heard: dict[tuple[Agent, Task], tuple[float, list[list[Any]]]] = {}

    def note(self, agent: Agent, task: Task, targets: list[Any]) -> None:
        when, answers = self._heard.get((agent, task), (None, []))
        now = self._world.time
        self._heard[agent, task] = now, [*answers, targets] if when == now else [targets]

    def outdate(self, agent: Agent) -> None:
        """Have the answers so far count as older than this moment."""
        for task in agent.actions.usable():
            if heard := self._heard.get((agent, task)):
                self._heard[agent, task] = math.nextafter(heard[0], -math.inf), heard[1]

    def answers(self, agent: Agent, task: Task, *, max_age: float = 0) -> list[list[Any]]:
        """Those of one tick. The task is asked only if the runtime has neglected to."""
        when, answers = self._heard.get((agent, task), (None, []))
        if has_own(task, "targets") and when is not None and self._world.time - when <= max_age:
            return answers
        return [list(task.targets(agent))]

    def include(self, agent: Agent, task: Task, target: Any) -> bool:
        if target.removed or not has_own(task, "targets"):
            return not target.removed
        names = {tuple(each.name for each in answer) for answer in self.answers(agent, task)}
        # Answers differ if they are drawn at random, or asked from where the step began.
        return len(names) > 1 or target.name in names.pop()


def task_of(agent: Agent, step: Step) -> Task:
    """Entities may offer different tasks of one name."""
    named = [task for task in agent.actions.usable() if task.name == step.name]
    offers = getattr(getattr(step.target, "subject", step.target), "offers", ())
    given = list(offers) if len(named) > 1 and isinstance(offers, Iterable) else []
    return next((task for task in named if task in given or type(task) in given), named[0])


def table(
    setting: Mapping[str, Any] | Callable[..., Mapping[str, Any]], target: Any
) -> dict[str, Any]:
    return dict(setting(target) if callable(setting) else setting)


def with_names(facts: Mapping[str, Any], target: Any, params: Mapping[str, Any]) -> dict[str, Any]:
    """A table with the names of a step's entities in place of its placeholders."""
    bound = params if target is None else {**params, TARGET: target}
    names = {parameter: entity.name for parameter, entity in bound.items()}
    return {
        in_fact(fact, names): (in_condition if isinstance(v, Condition) else in_value)(v, names)
        for fact, v in facts.items()
    }


def ground_action(task: Task, target: Any, params: Mapping[str, Any], **parts: Any) -> Action:
    action = Action(task.name, target=target, params=params_of(task), **parts)
    return instantiated(action, dict(params)) if action.template else action


def navigator_of(agent: Agent) -> Navigator:
    """With just those doors open that are so to the agent."""
    navigator = agent.navigator
    if isinstance(navigator, GridNavigator) and navigator.door_map is not None:
        return navigator.with_doors_open(navigator.door_map.opened(facts_of(agent)))
    return navigator


def facts_of(agent: Agent) -> dict[str, Any]:
    return {**agent.world.facts, **agent.facts}


def claims(task: Task) -> bool:
    return task.reserves or task.keeps is not None


def problem_for(
    agent: Agent, facts: Mapping[str, Any], actions: Sequence[Action], goals: Iterable[Goal] = ()
) -> Problem:
    bounds = {**agent.world.bounds, **agent.bounds}
    return Problem(facts, list(goals), actions, bounds=bounds, position=agent.position)
