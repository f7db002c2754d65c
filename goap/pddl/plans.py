"""Plans in the format of the International Planning Competition."""

from goap.model import Plan


def competition_lines(plan: Plan) -> list[str]:
    """For a problem read from PDDL, whose action `drive(a, b)` is written `(drive a b)`."""
    calls = [step.action.name.replace(",", "").replace("(", " ").rstrip(")") for step in plan.steps]
    kind = "unit" if all(step.cost == 1 for step in plan.steps) else "general"
    return [*(f"({call})" for call in calls), f"; cost = {plan.cost:.12g} ({kind} cost)"]
