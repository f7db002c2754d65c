"""A planner's result as JSON, for the method `plan` and for `goap plan --json`."""

from goap.model import NoPlan, Plan, Problem, Reason


def result_as_json(problem: Problem, result: Plan | NoPlan) -> dict[str, object]:
    figures = {
        "expanded": result.expanded,
        "seconds": result.seconds,
        "goal": None if result.goal is None else result.goal.name,
    }
    if isinstance(result, Plan):
        steps = [str(step) for step in result.steps]
        return {"found": True, "cost": result.cost, "steps": steps, **figures}
    explanation = "\n".join(explanation_of(problem, result))
    return {"found": False, "reason": result.reason, "explanation": explanation, **figures}


def explanation_of(problem: Problem, result: NoPlan) -> tuple[str, ...]:
    from goap.analysis import explain  # slow to import, and a plan that is found needs none of it

    explanation = explain(problem, result)
    if any(
        failure.reason is Reason.BUDGET and failure.goal.name not in explanation.unreachable
        for failure in result.failures
        if failure.goal is not None
    ):
        return (*explanation.lines, "Allow more with --max-nodes or --timeout.")
    return explanation.lines
