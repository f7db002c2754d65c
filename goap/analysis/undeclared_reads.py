"""Finds the functions that keep idle actions in a search, as watching them narrows nothing."""

from collections.abc import Iterator
from contextlib import suppress

from goap.analysis.causes import CauseKind
from goap.analysis.findings import Finding
from goap.errors import GoapError
from goap.model import Action, Problem, State
from goap.model.effects import Computed
from goap.planners.astar.pruning.watched_reads import WatchedState

MANY_IDLE = 8  # each can double the states; a plain choice
MOST_TRIED = 200  # actions whose functions are called; a limit, not measured


def undeclared_reads(problem: Problem) -> Iterator[Finding]:
    actions = problem.bound_actions
    undeclared = [n for n, action in enumerate(actions) if action.function_reads is None]
    sweeping = [n for n in undeclared[:MOST_TRIED] if _reads_all(actions[n], problem.state)]
    if not sweeping:
        return
    helpful = _helpful(problem)
    if (idle := len(actions) - len(helpful)) >= MANY_IDLE:
        for name in dict.fromkeys(actions[n].name for n in sweeping if n in helpful):
            text = (
                f"a function of {name} uses the whole state, so {idle:,} actions that do nothing"
                " else for a goal are searched too. Name the facts that it needs in reads=."
            )
            yield Finding("warning", CauseKind.UNDECLARED_READS, name, text)


def _reads_all(action: Action, start: State) -> bool:
    read: set[str | None] = set()
    state = WatchedState(start, read)
    with suppress(GoapError):  # the action may not be meant for the start state
        action.passes_check(state)
        action.cost_in(state)
        action.duration_in(state)
        for fact, effect in action.effects.items():
            if isinstance(effect, Computed):
                action.compute(fact, effect, state)
    return None in read


def _helpful(problem: Problem) -> set[int]:
    """The actions that change a fact which a goal, a need or another such action names."""
    actions, helpful = problem.bound_actions, set[int]()
    facts = [fact for goal in problem.goals for fact in goal.facts]
    facts += [need.fact for need in problem.needs]
    seen = set[str]()
    for fact in facts:
        if fact not in seen:
            seen.add(fact)
            for number, _ in actions.lookup.writers.get(fact, ()):
                if number not in helpful:
                    helpful.add(number)
                    facts += [*actions[number].pre, *(actions[number].function_reads or ())]
    return helpful
