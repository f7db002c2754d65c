"""The look-ahead: finding the needs that a plan would turn critical. Ours; no paper."""

from collections.abc import Iterator
from itertools import islice

from goap.model import Goal, Need, Problem
from goap.planners.needs.means_ends import RELIEFS, MeansEnds
from goap.planners.partial_plan import PartialPlan


def threatened_needs(plan: PartialPlan, problem: Problem) -> list[Need]:
    """The needs that some step of `plan` would turn critical, against the rule on needs."""
    threatened: list[Need] = []
    for before, step, after in plan.transitions() if problem.needs else ():
        old, new = before.state, after.state
        turning = [n for n in problem.needs if n.turns_critical(old[n.fact], new[n.fact])]
        if turning and problem.successor(old, step.action, mind_needs=True) is None:
            threatened += [need for need in turning if need not in threatened]
    return threatened


def early_reliefs(
    needs: list[Need], unconstrained: PartialPlan, start: PartialPlan, solver: MeansEnds
) -> Iterator[PartialPlan]:
    """Plans that first relieve `needs`: by enough to last through `unconstrained`, or by any."""
    seconds = sum(step.walk + step.duration for step in unconstrained.steps())
    full = {need.fact: need.lasting(seconds) for need in needs}
    partial = {need.fact: need.better_than(start.state[need.fact]) for need in needs}
    for relief in (full, partial):
        yield from islice(solver.meeting(relief, start), RELIEFS)


def reliefs_due(needs: list[Need], plan: PartialPlan, others: list[Goal]) -> list[Goal]:
    """`others`, after a goal for each threatened need that `plan` does not relieve."""
    due = []
    for need in sorted(needs, key=lambda need: -need.urgency(plan.state[need.fact])):
        level = plan.state[need.fact]
        if not any(
            need.is_worse(old.state[need.fact], new.state[need.fact])
            for old, _, new in plan.transitions()
        ):
            own = [goal for goal in others if need.fact in goal.facts]
            due += own or [Goal(need.fact, {need.fact: need.better_than(level)})]
    return due + [goal for goal in others if goal not in due]
