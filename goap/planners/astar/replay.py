"""Taking a plan's actions from the start by `Problem.successor`, with pauses."""

from collections.abc import Iterable

from goap.model import Action, Goal, Problem, Step
from goap.planners.astar.walks import walks_are_straight
from goap.planners.pausing import Pausable, Tally


def replayed(
    actions: Iterable[Action], problem: Problem, *, mind_needs: bool, goal: Goal | None = None
) -> Pausable[list[Step] | None]:
    """The steps, or None if one cannot be taken or they leave `goal` unmet."""
    state, steps, tally = problem.state, [], Tally()
    walks_are_slow = not walks_are_straight(problem)
    for action in actions:
        outcome = problem.successor(state, action, mind_needs=mind_needs)
        if outcome is None:
            return None
        step, state = outcome
        steps.append(step)
        if tally.add(10 + len(state.stored) / 50) or (walks_are_slow and action.target is not None):
            yield tally.take()
    return steps if goal is None or goal.is_met(state) else None


def actions_of(path: list[int], problem: Problem) -> Iterable[Action]:
    return map(problem.bound_actions.lookup.actions.__getitem__, path)
