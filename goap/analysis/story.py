"""The causal links of a plan: what each step changes, and which later steps need that."""

from typing import Any

import attrs

from goap.errors import GoapError, ModelError
from goap.model import Action, NoPlan, Plan, Problem, State, Step
from goap.model.effects import Add
from goap.model.places import AT
from goap.model.values import Value, tidy


@attrs.frozen
class Change:
    """One fact changed by a step. Steps are numbered from 1.

    A later step needs the change if, with this change alone undone, it could not be taken,
    would cost more, or would compute something else.
    """

    fact: str
    before: Value
    after: Value
    needed_by: tuple[int, ...]
    needed_by_goal: bool


@attrs.frozen
class StepStory:
    """A step of a plan, with the facts that its effects change."""

    number: int
    step: Step
    changes: tuple[Change, ...]


def story(problem: Problem, plan: Plan) -> tuple[StepStory, ...]:
    """Each step of `plan`, with what it changes and who needs that."""
    require_plan(plan)
    links = _CausalLinks(problem, plan)
    numbered = enumerate(plan.steps, start=1)
    return tuple(StepStory(n, step, links.changes(n, step.action)) for n, step in numbered)


def require_plan(plan: object) -> None:
    if isinstance(plan, NoPlan):
        raise ModelError("there is no plan to look into; explain(problem, result) says why")
    if not isinstance(plan, Plan):
        raise ModelError(f"expected a Plan, not {type(plan).__name__}")


def states_along(problem: Problem, plan: Plan) -> list[State]:
    """The start, then the state after each step."""
    taken = problem.replay(plan.steps)
    if taken is None:
        raise ModelError("this plan cannot be carried out from the start of this problem")
    return [problem.state, *(state for _, state in taken)]


def minds_needs(problem: Problem, plan: Plan) -> bool:
    """Whether `plan` keeps the rule on needs."""
    return not problem.needs or problem.replay(plan.steps, mind_needs=True) is not None


class _CausalLinks:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.states = states_along(problem, plan)
        self.mind_needs = minds_needs(problem, plan)
        self.needs = {need.fact for need in problem.needs}
        self.concerned = {
            fact: [n for n, step in enumerate(plan.steps, 1) if self._concerns(fact, step.action)]
            for fact in dict.fromkeys(fact for step in plan.steps for fact in step.action.effects)
        }

    def _concerns(self, fact: str, action: Action) -> bool:
        """Whether `action` may do more with `fact` than pass a difference in it along."""
        reads = action.function_reads
        if reads is None or fact in reads or fact in action.pre or fact in self.needs:
            return True
        effect = action.effects.get(fact)
        return effect is not None and (not isinstance(effect, Add) or fact in self.problem.bounds)

    def changes(self, number: int, action: Action) -> tuple[Change, ...]:
        before, after = self.states[number - 1 : number + 1]
        return tuple(
            Change(fact, before[fact], after[fact], *self._who_needs(fact, number))
            for fact in action.effects
            if before[fact] != after[fact]
        )

    def _who_needs(self, fact: str, made_by: int) -> tuple[tuple[int, ...], bool]:
        """Follow the value that `fact` would have without the change, until it is overwritten."""
        undone, actual = self.states[made_by - 1][fact], self.states[made_by][fact]
        needed_by = []
        for number in (n for n in self.concerned[fact] if n > made_by):
            before, after = self.states[number - 1 : number + 1]
            undone, actual = self._carried(fact, undone, actual, before), before[fact]
            step = self.plan.steps[number - 1]
            outcome = self._tried(before.overlaid({fact: undone}), step.action)
            if outcome is None:
                needed_by.append(number)
                effect = step.action.effects.get(fact)
                if effect is not None and not isinstance(effect, Add):
                    return tuple(needed_by), False
                continue
            others = (other for other in step.action.effects if other not in (fact, AT))
            if outcome[0].cost > step.cost or any(outcome[1][f] != after[f] for f in others):
                needed_by.append(number)
            undone, actual = outcome[1][fact], after[fact]
            if undone == actual:
                return tuple(needed_by), False
        undone = self._carried(fact, undone, actual, self.states[-1])
        goal, end = self.plan.goal, self.states[-1].overlaid({fact: undone})
        return tuple(needed_by), goal is not None and fact in goal.facts and not goal.is_met(end)

    def _carried(self, fact: str, undone: Any, actual: Any, now: State) -> Any:
        """`undone`, moved by as much as has since been added to the actual value."""
        if now[fact] == actual:
            return undone
        return self.problem.bounds.clamp(fact, tidy(undone + now[fact] - actual))

    def _tried(self, state: State, action: Action) -> tuple[Step, State] | None:
        try:
            return self.problem.successor(state, action, mind_needs=self.mind_needs)
        except GoapError:
            return None  # the state is made up, so a user's function may not cope with it
