"""Problems made from another problem."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import attrs

from goap.model import Action, Goal, Problem, Target
from goap.model.effects import Computed, Conditional, unnested
from goap.model.table import Table
from goap.testing.formulas import Formula


def copied(problem: Problem) -> Problem:
    """An equal problem that shares no state, goal or action with this one."""
    return attrs.evolve(
        problem,
        goals=[attrs.evolve(goal) for goal in problem.given_goals],
        actions=[attrs.evolve(action) for action in problem.actions],
        bounds=dict(problem.bounds),
    )


def own_state(problem: Problem) -> dict[str, Any]:
    """The start, less the facts that its targets bring."""
    targets = [target for target in problem.targets if isinstance(target, Target)]
    brought = {f"{t.name}.{key}": value for t in targets for key, value in t.facts.items()}
    return {f: v for f, v in problem.state.items() if f not in brought or brought[f] != v}


def facts_used(problem: Problem) -> list[str] | None:
    """The facts that goals and actions name. None if code or a target may use others."""
    used = [need.fact for need in problem.needs]
    functions: list[object] = []
    for goal in problem.given_goals:
        if goal.template is not None:
            return None
        used += goal.facts
        functions += [goal.priority, goal.when]
    for action in problem.actions:
        if action.target is not None or action.template is not None:
            return None
        used += [*action.pre, *action.effects, *sorted(action.function_reads or ())]
        for _, entry in unnested(action.effects):
            used += sorted(entry.reads or ()) if isinstance(entry, Computed) else ()
        used += [fact for conditions in action.effect_conditions for fact in conditions]
        functions += [action.cost, action.duration, action.when]
        functions += [e.function for _, e in unnested(action.effects) if isinstance(e, Computed)]
    for function in functions:
        if isinstance(function, Formula):
            used.append(function.fact)
        elif callable(function):
            return None
    return list(dict.fromkeys(used))


def without_unused_facts(problem: Problem) -> Problem:
    used = facts_used(problem)
    if used is None:
        return problem
    return attrs.evolve(
        problem,
        state={fact: value for fact, value in problem.state.items() if fact in used},
        bounds={fact: limits for fact, limits in problem.bounds.items() if fact in used},
    )


def renamed(problem: Problem) -> Problem | None:
    """The problem with other names, in the opposite order. None if its code hides some names."""
    if facts_used(problem) is None:
        return None
    problem = without_unused_facts(attrs.evolve(problem, targets=()))  # which nothing uses
    facts = sorted(facts_used(problem) or (), reverse=True)
    names = {fact: f"fact_{number}" for number, fact in enumerate(facts, 1)}

    def reads(old: frozenset[str] | None) -> frozenset[str] | None:
        return None if old is None else frozenset(names[fact] for fact in old if fact in names)

    def part(old: Any) -> Any:
        if isinstance(old, Conditional):
            return Conditional(tuple((Table(table(c)), part(each)) for c, each in old.cases))
        if isinstance(old, Computed):
            return Computed(part(old.function), reads(old.reads))
        return attrs.evolve(old, fact=names[old.fact]) if isinstance(old, Formula) else old

    def table(old: Mapping[str, Any]) -> dict[str, Any]:
        return {names[fact]: part(entry) for fact, entry in old.items()}

    def action(old: Action) -> Action:
        functions = {name: part(getattr(old, name)) for name in ("cost", "duration", "when")}
        return attrs.evolve(
            old, pre=table(old.pre), effects=table(old.effects), reads=reads(old.reads), **functions
        )

    return attrs.evolve(
        problem,
        state=table(problem.state),
        goals=[with_alternatives(goal, map(table, goal.alternatives)) for goal in problem.goals],
        actions=[action(old) for old in problem.actions],
        needs=[attrs.evolve(need, fact=names[need.fact]) for need in problem.needs],
        bounds=table(problem.bounds),
    )


def without_action(problem: Problem, index: int) -> Problem:
    return attrs.evolve(problem, actions=[a for i, a in enumerate(problem.actions) if i != index])


def with_alternatives(goal: Goal, alternatives: Iterable[Mapping[str, Any]]) -> Goal:
    first, *others = alternatives
    return attrs.evolve(goal, conditions=first, or_else=others)


def lookalikes(problem: Problem) -> Iterator[tuple[str, Problem]]:
    """Problems that a careless cache would take for this one, each with how it differs."""
    for step, state in problem.successors(problem.state):
        if state != problem.state:
            yield f"started after {step}", attrs.evolve(problem, state=state)
            break
    if any(len(goal.conditions) > 1 for goal in problem.goals):
        firsts = [(goal, dict(islice(goal.conditions.items(), 1))) for goal in problem.goals]
        goals = [attrs.evolve(goal, conditions=first) for goal, first in firsts]
        yield "with only each goal's first condition", attrs.evolve(problem, goals=goals)
    if any(goal.or_else for goal in problem.goals):
        goals = [goal.split()[0] for goal in problem.goals]
        yield "with only each goal's first alternative", attrs.evolve(problem, goals=goals)
    dearer = [a if callable(a.cost) else attrs.evolve(a, cost=a.cost + 1) for a in problem.actions]
    yield "with each fixed cost 1 higher", attrs.evolve(problem, actions=dearer)
