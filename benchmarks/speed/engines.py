"""Each planner behind one interface. Imports are local, as each has an environment of its own.

An engine takes a job, does what is not to be timed, and returns the function that is.
"""

from __future__ import annotations

import json
import operator
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Answer = dict[str, Any]
"""`steps` holds the actions' names, or None. `nodes`, `cost` and `reason` are optional."""
Timed = Callable[[], list[Answer]]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "at_least": operator.ge,
    "at_most": operator.le,
    "more_than": operator.gt,
    "less_than": operator.lt,
    "is_not": operator.ne,
}


def ours(job: Job) -> Timed:
    from goap import ActionSet, AStarPlanner, Problem, load_problem

    loaded = load_problem(job["path"])

    def plan_from(start: Any, planner: AStarPlanner, actions: ActionSet) -> Answer:
        result = planner.plan(Problem(start, loaded.goals, actions))
        if not result:
            return {"steps": None, "nodes": result.expanded, "reason": result.reason}
        steps = [step.name for step in result.steps]
        return {"steps": steps, "nodes": result.expanded, "cost": result.cost}

    def cold() -> list[Answer]:
        planner, actions = AStarPlanner(), ActionSet(loaded.actions)
        return [plan_from(start, planner, actions) for start in job["starts"]]

    if not job["warm_up"]:
        return cold
    kept = AStarPlanner()
    for start in job["warm_up"]:
        plan_from(start, kept, loaded.actions)
    return lambda: [plan_from(start, kept, loaded.actions) for start in job["starts"]]


def goap_ai(job: Job) -> Timed:
    from goap.action import Action  # type: ignore[import-not-found]
    from goap.algo.astar import PathNotFoundException  # type: ignore[import-not-found]
    from goap.planner import RegressivePlanner  # type: ignore[import-not-found]

    goal, definitions = _read(job)
    actions = [
        type(name, (Action,), {"preconditions": pre, "effects": effects, "cost": cost})()
        for name, pre, effects, cost in definitions
    ]

    def plan_from(start: Any) -> Answer:
        try:
            steps = RegressivePlanner(start, actions).find_plan(goal)
        except (PathNotFoundException, KeyError):  # KeyError: no action sets a wanted fact
            return {"steps": None}
        return {"steps": [type(step.action).__name__ for step in steps]}

    return lambda: [plan_from(start) for start in job["starts"]]


def goapauto(job: Job) -> Timed:
    from goapauto import Increment, Planner  # type: ignore[import-not-found]

    def condition(raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        ((word, bound),) = raw.items()
        compare = COMPARISONS[word]
        return lambda value: compare(value, bound)

    def effect(raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        return Increment(raw["add"] if "add" in raw else -raw["subtract"])

    def each(convert: Callable[[Any], Any], facts: dict[str, Any]) -> dict[str, Any]:
        return {fact: convert(raw) for fact, raw in facts.items()}

    raw_goal, definitions = _read(job)
    goal = each(condition, raw_goal)
    actions = [
        (name, each(condition, pre), each(effect, effects), cost)
        for name, pre, effects, cost in definitions
    ]
    planner = Planner(actions_list=actions, max_iterations=sys.maxsize, verbose=False)

    def plan_from(start: Any) -> Answer:
        steps = planner.generate_plan(start, goal).plan
        return {"steps": steps, "nodes": planner.stats.nodes_expanded}

    return lambda: [plan_from(start) for start in job["starts"]]


def pyperplan(job: Job, *, lmcut: bool) -> Timed:
    # pyperplan's public grounding needs PDDL, so two of its private steps are used directly.
    from pyperplan import search, task  # type: ignore[import-untyped]
    from pyperplan.grounding import (  # type: ignore[import-untyped]
        _collect_facts,
        _relevance_analysis,
    )
    from pyperplan.heuristics.lm_cut import LmCutHeuristic  # type: ignore[import-untyped]

    class CountedTask(task.Task):  # type: ignore[misc]
        nodes = 0

        def get_successor_states(self, state: Any) -> Any:
            self.nodes += 1
            return task.Task.get_successor_states(self, state)

    def those(facts: dict[str, Any], value: bool) -> frozenset[str]:
        return frozenset(fact for fact in facts if facts[fact] is value)

    goal, definitions = _read(job)
    (start,) = job["starts"]
    wanted = those(goal, True)
    operators = [
        task.Operator(name, those(pre, True), those(effects, True), those(effects, False))
        for name, pre, effects, _ in definitions
    ]
    facts = _collect_facts(operators) | wanted

    def plan() -> list[Answer]:
        relevant = _relevance_analysis(operators, wanted)
        problem = CountedTask("task", facts, those(start, True) & facts, wanted, relevant)
        if lmcut:
            found = search.astar_search(problem, LmCutHeuristic(problem))
        else:
            found = search.breadth_first_search(problem)
        steps = None if found is None else [step.name for step in found]
        return [{"steps": steps, "nodes": problem.nodes}]

    return plan


def _read(job: Job) -> tuple[dict[str, Any], list[tuple[str, Any, Any, float]]]:
    """The goal, and each action's name, preconditions, effects and cost."""
    document = json.loads(Path(job["path"]).read_bytes())
    return document["goal"], [
        (name, action.get("pre", {}), action["effects"], action.get("cost", 1))
        for name, action in document["actions"].items()
    ]


ENGINES: dict[str, Callable[[Job], Timed]] = {
    "ours": ours,
    "goap-ai": goap_ai,
    "goapauto": goapauto,
    "bfs": partial(pyperplan, lmcut=False),
    "lmcut": partial(pyperplan, lmcut=True),
}
