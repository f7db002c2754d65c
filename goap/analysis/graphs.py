"""A problem's actions, and the states that they lead to, as networkx graphs.

Every node has a `label` (its lines of text) and a `kind`. Every node and edge has `in_plan`.
"""

from __future__ import annotations

from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

from goap.analysis.story import minds_needs, states_along, story
from goap.model import Action, Plan, Problem, State, Step
from goap.model.conditions import Condition
from goap.model.effects import cases_of
from goap.model.reachability import helps
from goap.model.values import as_code, tidy
from goap.model.wording import phrase, phrases
from goap.planners.budget import Budget, bytes_of_step

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "nx.DiGraph[Any]"

MAX_STATES = 40
_LINES_SHOWN = 4


def _new_graph(title: str, plan: Plan | None) -> Graph:
    import networkx as nx  # slow to import, and explaining needs none of it

    marked = f"the plan, of cost {plan.cost:.12g}, is marked" if plan else "no plan is marked"
    return nx.DiGraph(title=f"{title}: {marked}")


def action_graph(problem: Problem, plan: Plan | None = None) -> Graph:
    """Actions lead to the conditions that they help to meet, and those to whatever needs them.

    Nodes are `("action", index)`, `("goal", index)` and `("condition", fact, condition)`. A goal
    with alternatives is reached through an `("alternative", index, number)` for each.

    It leaves out facts read only by functions, or by a `same_as` between two that change.
    """
    graph = _new_graph("Actions", plan)
    numbers: dict[object, list[int]] = {}
    for number, step in enumerate(plan.steps if plan else (), start=1):
        numbers.setdefault(step.action, []).append(number)

    def require(node: object, conditions: Mapping[str, Condition], *, is_sure: bool = True) -> None:
        in_plan = graph.nodes[node]["in_plan"] and is_sure
        for fact, condition in conditions.items():
            needed = ("condition", fact, condition)
            if needed not in graph:
                label, at_start = (phrase(fact, condition),), condition.holds(problem.state[fact])
                graph.add_node(needed, kind="condition", label=label, at_start=at_start)
            graph.nodes[needed]["in_plan"] = in_plan or graph.nodes[needed].get("in_plan", False)
            graph.add_edge(needed, node, in_plan=in_plan)

    for index, action in enumerate(problem.bound_actions):
        steps = tuple(numbers.get(action, ()))
        cost = "cost varies" if callable(action.cost) else f"cost {action.cost:.12g}"
        cost += " + walk" * (action.target is not None)
        label: tuple[str, ...] = (action.label, f"{cost}, {_steps_text(steps)}" if steps else cost)
        label += _conditional_lines(action)
        node = ("action", index)
        graph.add_node(node, kind="action", label=label, in_plan=bool(steps))
        graph.nodes[node].update(action=action, steps=steps)
        require(node, action.pre)
        for conditions in action.effect_conditions:
            tests = {fact: c for fact, c in conditions.items() if action.pre.get(fact) != c}
            require(node, tests, is_sure=False)
    for index, goal in enumerate(problem.goals):
        label = ("goal",) if goal.name == "goal" else (goal.name, "goal")
        in_plan = plan is not None and bool(plan) and goal == plan.goal
        graph.add_node(("goal", index), kind="goal", label=label, goal=goal, in_plan=in_plan)
        if not goal.or_else:
            require(("goal", index), goal.conditions)
            continue
        end = states_along(problem, plan)[-1] if plan and in_plan else None
        for number, each in enumerate(goal.split()):
            way, is_met = ("alternative", index, number), end is not None and each.is_met(end)
            label = (f"alternative {number + 1}", f"of {goal.name}")
            graph.add_node(way, kind="goal", label=label, goal=each, in_plan=is_met)
            graph.add_edge(way, ("goal", index), in_plan=is_met)
            require(way, each.conditions)
    links = _causal_links(problem, plan) if plan else set()
    for needed in [node for node in graph if node[0] == "condition"]:
        _, fact, condition = needed
        for index, effect in problem.bound_actions.lookup.writers.get(fact, ()):
            if helps(problem.bounds, fact, effect, condition):
                in_plan = (problem.bound_actions[index], fact, condition) in links
                graph.add_edge(("action", index), needed, in_plan=in_plan)
    return graph


def _causal_links(problem: Problem, plan: Plan) -> set[object]:
    """Each action of the plan, with the conditions that it achieves for later steps or the goal."""
    links: set[object] = set()
    for entry in story(problem, plan):
        for change in entry.changes:
            tables = [plan.steps[number - 1].action.pre for number in change.needed_by]
            if change.needed_by_goal and plan.goal is not None:
                end = states_along(problem, plan)[-1]
                tables += [each.conditions for each in plan.goal.split() if each.is_met(end)]
            links.update((entry.step.action, change.fact, t.get(change.fact)) for t in tables)
    return links


def _conditional_lines(action: Action) -> tuple[str, ...]:
    return _shortened(
        [
            f"changes {fact} if {phrases(conditions)}"
            for fact, effect in action.effects.items()
            for conditions, _ in cases_of(effect)
            if conditions
        ]
    )


def _steps_text(steps: tuple[int, ...]) -> str:
    if len(steps) > 2 and steps[-1] - steps[0] == len(steps) - 1:
        return f"steps {steps[0]}-{steps[-1]}"
    listed = ", ".join(map(str, steps[:_LINES_SHOWN])) + "…" * (len(steps) > _LINES_SHOWN)
    return f"step{'s' * (len(steps) > 1)} {listed}"


def search_graph(
    problem: Problem, plan: Plan | None = None, *, max_nodes: int = MAX_STATES
) -> Graph:
    """The tree of a cheapest-first search, up to `max_nodes` states besides those of `plan`.

    Nodes are numbers, from 0 for the start, with a `state` and the `cost` so far. Edges have a
    `step`. `graph.graph["cut_short"]` tells whether there are more states than these.
    """
    room = Budget(max_nodes).max_bytes(default_nodes=max_nodes)
    graph = _new_graph("Search", plan)
    goals = [plan.goal] if plan and plan.goal else problem.unmet_goals()
    mind_needs = plan is not None and bool(plan) and minds_needs(problem, plan)
    frontier: list[tuple[float, int, int, Step, State]] = []
    arrival, seen = count(), set()

    def reach(state: State, parent: int, step: Step | None, *, in_plan: bool) -> None:
        nonlocal room
        node, cost, label = len(graph), 0.0, ["start"]
        if step is not None:
            cost = tidy(graph.nodes[parent]["cost"] + step.cost)
            changes = _differences(graph.nodes[parent]["state"], state)
            label = [str(step), *changes, f"cost so far {cost:.12g}"]
            graph.add_edge(parent, node, step=step, in_plan=in_plan)
        kind = "goal" if any(goal.is_met(state) for goal in goals) else "state"
        graph.add_node(node, kind=kind, label=tuple(label), state=state, cost=cost, in_plan=in_plan)
        seen.add(state)
        if kind != "goal" and room > 0:
            for onward, after in problem.successors(state, mind_needs=mind_needs):
                heappush(frontier, (tidy(cost + onward.cost), next(arrival), node, onward, after))
                if (room := room - bytes_of_step(onward, after)) <= 0:
                    break

    reach(problem.state, 0, None, in_plan=bool(plan))
    if plan:
        for parent, state in enumerate(states_along(problem, plan)[1:]):
            reach(state, parent, plan.steps[parent], in_plan=True)
    limit = max_nodes + (len(graph) if plan else 0)
    while frontier and room > 0 and len(graph) < limit:
        _, _, parent, step, state = heappop(frontier)
        if state not in seen:
            reach(state, parent, step, in_plan=False)
    graph.graph["cut_short"] = room <= 0 or any(entry[-1] not in seen for entry in frontier)
    if graph.graph["cut_short"]:
        graph.graph["title"] += f" (cut short at {len(graph):,} states)"
    return graph


def _differences(before: State, after: State) -> tuple[str, ...]:
    return _shortened([f"{f} = {as_code(after[f])}" for f in after if after[f] != before[f]])


def _shortened(lines: list[str]) -> tuple[str, ...]:
    if len(lines) > _LINES_SHOWN:
        return *lines[: _LINES_SHOWN - 1], f"and {len(lines) - _LINES_SHOWN + 1} more"
    return tuple(lines)
