"""A problem as code to paste."""

import math
import re

import goap.model
from goap.model import Problem
from goap.testing.formulas import Formula
from goap.testing.variants import own_state

_DEFAULTS = {
    "needs": (),
    "position": None,
    "speed": 1,
    "distance": math.dist,
    "detours": True,
}


def as_code(problem: Problem) -> str:
    """Python that assigns an equal problem to `problem`, with the imports that it needs.

    Your own functions and targets are shown by their `repr`, which may not be code.
    """
    call = as_call(problem)
    called = set(re.findall(r"(\w+)(?:\.any_of)?\(", call))
    exported = {
        "goap": goap.model.__all__,
        "goap.testing": [formula.__name__ for formula in Formula.__subclasses__()],
    }
    imports = [
        f"from {module} import {', '.join(sorted(used))}"
        for module, names in exported.items()
        if (used := called.intersection(names))
    ]
    return "\n".join([*imports, "", f"problem = {call}"])


def as_call(problem: Problem) -> str:
    """The expression `Problem(...)`, with an action on each line."""
    lines = [f"state={own_state(problem)!r},", f"goals={list(problem.given_goals)!r},"]
    if problem.actions:
        lines += ["actions=[", *(f"    {action!r}," for action in problem.actions), "],"]
    if problem.targets:
        lines += ["targets=[", *(f"    {target!r}," for target in problem.targets), "],"]
    if problem.bounds:
        bounds = {
            fact: tuple(None if math.isinf(limit) else limit for limit in limits)
            for fact, limits in problem.bounds.items()
        }
        lines.append(f"bounds={bounds!r},")
    for option, default in _DEFAULTS.items():
        if (value := getattr(problem, option)) != default:
            lines.append(f"{option}={value!r},")
    return "\n".join(["Problem(", *(f"    {line}" for line in lines), ")"])
