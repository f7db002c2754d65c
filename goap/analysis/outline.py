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
from goap.model.conditions import Condition
from goap.model.effects import Assign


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
    actions: dict[str, list[Action]] = {task.name: [] for task in agent.actions}
    for action in (*planned, *agent.actions.binding.actions):
        if action.name in actions:
            actions[action.name].append(action)
    for task in agent.actions:
        actions[task.name] += samples(task, agent)
    writers: dict[str, list[Action]] = {}
    for aimed in actions.values():
        for action in aimed:
            for fact in action.effects:
                writers.setdefault(fact, []).append(action)

    links: dict[Link, None] = {}
    for name, aimed in actions.items():
        for fact, test in dict.fromkeys(item for action in aimed for item in action.pre.items()):
            for giver in writers.get(fact, ()):
                if not _is_tidying(giver, fact, test) and gives(bounds, giver, fact, test):
                    links[action_node(giver.name), action_node(name)] = None
    alike: dict[tuple[bool, tuple[str, ...]], list[str]] = {}
    for goal in agent.goals:
        givers = {
            giver.name
            for conditions in goal.alternatives
            for fact, test in conditions.items()
            for giver in writers.get(fact, ())
            if gives(bounds, giver, fact, test)
        }
        is_active = agent.goal is not None and goal.name == agent.goal.name
        alike.setdefault((is_active, tuple(sorted(givers))), []).append(goal.name)
    goals = {Node("goal", tuple(names)): served_by for (_, served_by), names in alike.items()}
    links.update(((action_node(name), node), None) for node in goals for name in goals[node])

    nodes = (*map(action_node, actions), *goals)
    used = dict.fromkeys(_used(bounds, planned, agent.goal))
    kept = [(a, b) for a, b in links | used if a != b and a in nodes and b in nodes]
    kept.sort(key=lambda link: (nodes.index(link[0]), nodes.index(link[1])))
    return Outline(nodes, tuple(kept), frozenset(used), actions)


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


def _is_tidying(action: Action, fact: str, test: Condition) -> bool:
    """Whether the action would only be putting the fact back to blank: False, 0 or ""."""
    blank = "" if test.kind is str else False
    is_exact = isinstance(action.effects[fact], Assign) or test.allowed is not None
    return is_exact and test.holds(blank)
