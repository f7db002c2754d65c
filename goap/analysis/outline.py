"""A live agent's action graph, small enough to take in: one node for all of a task's targets.

An action leads to each action or goal whose conditions it helps to meet. Clearing a fact (putting
a tool down) helps nearly everything, so such a link is kept only where the plan makes use of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from goap.agents import Agent
from goap.agents.deciding.withheld_tasks import samples
from goap.analysis.live import gives
from goap.model import Action, Goal
from goap.model.bounds import Bounds
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Assign, Effect
from goap.model.parameters import Template, in_condition, in_effect, in_fact
from goap.model.reachability import helps

_ANY = "\0"


class Node(NamedTuple):
    """An action, or goals that the same actions serve."""

    kind: Literal["action", "goal"]
    names: tuple[str, ...]


Link = tuple[Node, Node]


class Outline(NamedTuple):
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    used: frozenset[Link]
    """The links by which a step of the plan serves a later one, or the goal."""
    actions: Mapping[str, Sequence[Action]]
    """Each task, aimed at some of its targets: first those of the plan."""


def outline(agent: Agent) -> Outline:
    """Reading it off never changes the run."""
    bounds = agent.introspect().bounds
    planned = [step.action for step in agent.plan.steps] if agent.plan else []
    tasks, binding = agent.actions.usable(), agent.actions.binding
    actions: dict[str, list[Action]] = {task.name: [] for task in tasks}
    for action in (*planned, *binding.actions):
        if action.name in actions:
            actions[action.name].append(action)
    for task in tasks:
        actions[task.name] += binding.lifted.get(task) or samples(task, agent)
    writers = _Writers(bounds, [action for aimed in actions.values() for action in aimed])

    links: dict[Link, None] = {}
    for name, aimed in actions.items():
        for fact, test in dict.fromkeys(item for a in aimed for item in _tests(a.pre, a.template)):
            for giver, effect in writers.helping(fact, test):
                if not _is_tidying(effect, test):
                    links[action_node(giver), action_node(name)] = None
    alike: dict[tuple[bool, tuple[str, ...]], list[str]] = {}
    for goal in agent.goals:
        givers = {
            giver
            for conditions in goal.alternatives
            for fact, test in _tests(conditions, goal.template)
            for giver, _ in writers.helping(fact, test)
        }
        is_active = agent.goal is not None and goal.name == agent.goal.name
        alike.setdefault((is_active, tuple(sorted(givers))), []).append(goal.name)
    goals = {Node("goal", tuple(names)): served_by for (_, served_by), names in alike.items()}
    links.update(((action_node(name), node), None) for node in goals for name in goals[node])

    nodes = (*map(action_node, actions), *goals)
    used = dict.fromkeys(_used(bounds, planned, pursued_goal(agent)))
    kept = [(a, b) for a, b in links | used if a != b and a in nodes and b in nodes]
    kept.sort(key=lambda link: (nodes.index(link[0]), nodes.index(link[1])))
    return Outline(nodes, tuple(kept), frozenset(used), actions)


def pursued_goal(agent: Agent) -> Goal | None:
    """The agent's goal: if it is lifted, as it was grounded for the plan."""
    return agent.plan.goal if agent.plan and agent.goal and agent.goal.template else agent.goal


class _Writers:
    """Actions by the facts that they set. In a lifted one, every parameter reads as `_ANY`."""

    def __init__(self, bounds: Bounds, actions: Sequence[Action]) -> None:
        self._bounds = bounds
        self._effects: dict[str, dict[tuple[str, Effect], None]] = {}
        for action in actions:
            names = _any_names(action.template)
            for fact, effect in action.effects.items():
                entry = action.name, in_effect(effect, names)
                self._effects.setdefault(in_fact(fact, names), {})[entry] = None

    def helping(self, fact: str, test: Condition) -> Iterator[tuple[str, Effect]]:
        name, dot, key = fact.rpartition(".")
        facts = [fact, f"{_ANY}.{key}"] if dot else [fact]
        if name == _ANY:
            facts = [each for each in self._effects if each.endswith(f".{key}")]
        for giver, effect in (entry for each in facts for entry in self._effects.get(each, ())):
            if isinstance(test, SameAs) or helps(self._bounds, fact, effect, test):
                yield giver, effect


def _any_names(template: Template | None) -> dict[str, str]:
    return dict.fromkeys(template.used if template else (), _ANY)


def _tests(
    conditions: Mapping[str, Condition], template: Template | None
) -> Iterator[tuple[str, Condition]]:
    names = _any_names(template)
    for fact, lifted in conditions.items():
        test = in_condition(lifted, names)
        yield in_fact(fact, names), test
        if isinstance(test, SameAs):
            yield test.fact, test


def action_node(name: str) -> Node:
    return Node("action", (name,))


def _used(bounds: Bounds, planned: Sequence[Action], goal: Goal | None) -> Iterator[Link]:
    wants = [(action_node(action.name), action.pre) for action in planned]
    if goal is not None:
        wants += [(Node("goal", (goal.name,)), each) for each in goal.alternatives]
    for index, (node, conditions) in enumerate(wants):
        for fact, test in conditions.items():
            for giver in reversed(planned[:index]):
                if gives(bounds, giver, fact, test):
                    yield action_node(giver.name), node
                if isinstance(giver.effects.get(fact), Assign):  # it wipes out what came before
                    break


def _is_tidying(effect: Effect, test: Condition) -> bool:
    """Whether the action would only be putting the fact back to blank: False, 0, "" or None."""
    blank = "" if test.kind is str else False
    is_exact = isinstance(effect, Assign) or test.allowed is not None
    is_cleared = test.allowed == (None,)
    return is_exact and not isinstance(test, SameAs) and (is_cleared or test.holds(blank))
