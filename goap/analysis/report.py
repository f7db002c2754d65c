"""A plan's causal links, its alternatives and a why-not, as text or as data."""

import math
from enum import Enum
from itertools import groupby

import attrs

from goap.analysis.alternatives import COUNT, MAX_NODES, Alternatives, alternatives
from goap.analysis.story import Change, StepStory, story
from goap.analysis.why_not import WhyNot
from goap.analysis.why_not import why_not as ask_why_not
from goap.model import Plan, Problem
from goap.model.values import Value, as_code, tidy
from goap.model.wording import counted

_NEEDERS_NAMED = 4


@attrs.frozen
class PlanReport:
    """Why this plan. `str()` gives the text, and `as_dict()` the same for JSON."""

    plan: Plan
    steps: tuple[StepStory, ...]
    alternatives: Alternatives
    why_not: WhyNot | None

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        plan = self.plan
        if plan.goal is None:
            lines = ["Nothing to do: no goal is unmet."]
        else:
            lines = [f"No plan for {f.goal.name} ({f.reason})." for f in plan.failures if f.goal]
            title = "Plan" if plan.goal.name == "goal" else f"Plan for {plan.goal.name}"
            lines.append(f"{title}: {counted(len(plan.steps), 'step')}, cost {plan.cost:.12g}")
            for entry in self.steps:
                lines.append(f"{entry.number:4}. {entry.step}, cost {entry.step.cost:.12g}")
                lines += (f"        {self._change_text(change)}" for change in entry.changes)
            lines += self._alternative_lines()
        if self.why_not is not None:
            lines += ["", *self.why_not.lines]
            if isinstance(found := self.why_not.result, Plan) and found is not plan:
                lines.append(f"  {_in_short(found)}")
        return lines

    def _change_text(self, change: Change) -> str:
        needers = [f"{self.plan.steps[n - 1]} ({n})" for n in change.needed_by[:_NEEDERS_NAMED]]
        if len(change.needed_by) > _NEEDERS_NAMED:
            needers.append(f"{len(change.needed_by) - _NEEDERS_NAMED:,} more")
        needers += ["the goal"] * change.needed_by_goal
        text = f"{change.fact}: {as_code(change.before)} -> {as_code(change.after)}"
        return f"{text}, needed by {', '.join(needers)}" if needers else text

    def _alternative_lines(self) -> list[str]:
        others = self.alternatives
        lines = ["", "Next cheapest plans:"] if others.plans else []
        for other in others.plans:
            extra = tidy(other.cost - self.plan.cost)
            lines.append(f"  cost {other.cost:.12g} ({extra:+.12g}): {_in_short(other)}")
        if others.cut_short:
            floor = f" Any other costs at least {others.floor:.6g}." if others.floor else ""
            lines += ["", f"The search for other plans was cut short by its budget.{floor}"]
        elif others.floor == math.inf:
            lines += ["", "There is no other plan, except by reordering or adding steps."]
        return lines

    def as_dict(self) -> dict[str, object]:
        data: dict[str, object] = {
            "found": True,
            "goal": None if self.plan.goal is None else self.plan.goal.name,
            **_plan_data(self.plan),
            "story": [_step_data(entry) for entry in self.steps],
            "alternatives": [_plan_data(other) for other in self.alternatives.plans],
            "cut_short": self.alternatives.cut_short,
        }
        if (asked := self.why_not) is not None:
            found = asked.result
            data["why_not"] = {
                "action": asked.action,
                "found": bool(found),
                **(_plan_data(found) if isinstance(found, Plan) else {"reason": found.reason}),
                "extra_cost": asked.extra_cost,
                "explanation": asked.verdict,
            }
        return data


def explain_plan(
    problem: Problem,
    plan: Plan,
    *,
    why_not: str | None = None,
    count: int = COUNT,
    max_nodes: int = MAX_NODES,
) -> PlanReport:
    """Tell `plan` step by step, with the `count` next cheapest and the best that uses `why_not`."""
    asked = None if why_not is None else ask_why_not(problem, plan, why_not, max_nodes=max_nodes)
    steps = story(problem, plan)
    others = alternatives(problem, plan, count=count, max_nodes=max_nodes)
    return PlanReport(plan, steps, others, asked)


def _in_short(plan: Plan) -> str:
    runs = [(name, len(list(run))) for name, run in groupby(map(str, plan.steps))]
    return ", ".join(name if times == 1 else f"{name} x{times}" for name, times in runs)


def _plan_data(plan: Plan) -> dict[str, object]:
    return {"cost": plan.cost, "steps": [str(step) for step in plan.steps]}


def _step_data(entry: StepStory) -> dict[str, object]:
    changes = [_change_data(change) for change in entry.changes]
    return {"action": str(entry.step), "cost": entry.step.cost, "changes": changes}


def _change_data(change: Change) -> dict[str, object]:
    def plain(value: Value) -> object:
        return as_code(value) if isinstance(value, Enum) else value

    return {**attrs.asdict(change), "before": plain(change.before), "after": plain(change.after)}
