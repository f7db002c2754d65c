"""Loading a problem file: the checks that span its tables, and the `Problem` made of them."""

from collections.abc import Iterator
from os import PathLike
from typing import Any

from goap.errors import InputError, MixedKindsError, ModelError, did_you_mean
from goap.files.converter import reader
from goap.files.document import read_document
from goap.files.problem_schema import ProblemFile
from goap.files.validation import ValidationError, dotted
from goap.model import Action, Goal, Need, Problem
from goap.model.values import Kind, common_kind, kind_name, kind_of

MAX_ACTIONS = 50_000
MAX_FACTS = 20_000
MAX_GOALS = 1_000

_Place = tuple[Any, ...]  # keys, and positions in lists


def load_problem(path: str | PathLike[str]) -> Problem:
    """Read a problem from a TOML or JSON file, or raise an `InputError` that says what is wrong.

    If a fact is used as two kinds, the error's `__cause__` is a `MixedKindsError`.
    """
    document = read_document(path, most={"actions": MAX_ACTIONS, "goals": MAX_GOALS})
    try:
        return _problem(document)
    except ValidationError as error:
        raise error.in_file(path) from error.__cause__
    except ModelError as error:
        raise InputError(str(error), file=path) from error


def _problem(document: dict[str, Any]) -> Problem:
    if "goal" in document and "goals" in document:
        raise ValidationError("give either goal or goals, not both", "goals")
    if isinstance(document.get("actions"), list):
        cause = "expected a table of actions by name, as in actions.chop, not a list"
        raise ValidationError(cause, "actions")
    file: ProblemFile = reader(ProblemFile)(document)
    _check_facts(file)
    _check_ways(file)
    goals = [
        Goal.any_of(name, g.alternatives, g.priority, ways=g.ways) for name, g in file.goals.items()
    ]
    if "goals" in document and not goals:
        raise ValidationError("there is no goal in this table", "goals")
    if "goal" not in document and not goals:
        raise ValidationError(
            "there is no goal; add a table named goal, with the facts to bring about"
        )
    return Problem(
        file.start,
        goals or [Goal("goal", file.goal)],
        [Action(n, a.pre, a.effects, a.cost, duration=a.duration) for n, a in file.actions.items()],
        bounds={fact: (bounds.min, bounds.max) for fact, bounds in file.bounds.items()},
        needs=[Need(fact, need.rate, need.critical) for fact, need in file.needs.items()],
    )


def _check_facts(file: ProblemFile) -> None:
    """Refuse too many facts, and one that is used as two kinds."""
    first_uses: dict[str, tuple[Kind, _Place]] = {}
    for place, kind in _fact_uses(file):
        fact = place[-1]
        known, first = first_uses.setdefault(fact, (kind, place))
        if len(first_uses) > MAX_FACTS:
            raise ValidationError(f"there are more facts than the limit of {MAX_FACTS:,}", *place)
        agreed = common_kind(known, kind)
        if agreed is None:
            hint = " (anything in quotes is a string)" if str in (known, kind) else ""
            cause = f"the fact is {kind_name(kind)} here but {kind_name(known)} at {dotted(first)}"
            raise ValidationError(cause + hint, *place) from MixedKindsError(cause + hint, fact)
        if agreed is not known:
            first_uses[fact] = agreed, place


def _fact_uses(file: ProblemFile) -> Iterator[tuple[_Place, Kind]]:
    yield from ((("start", fact), kind_of(value)) for fact, value in file.start.items())
    tables: dict[_Place, dict[str, Any]] = {("goal",): file.goal}
    for name, goal in file.goals.items():
        tables["goals", name, "conditions"] = goal.conditions or {}
        for index, conditions in enumerate(goal.any_of or ()):
            tables["goals", name, "any_of", index] = conditions
    for name, action in file.actions.items():
        tables["actions", name, "pre"] = action.pre
        tables["actions", name, "effects"] = action.effects
    for place, table in tables.items():
        yield from (((*place, fact), entry.kind) for fact, entry in table.items())
    yield from ((("bounds", fact), float) for fact in file.bounds)
    yield from ((("needs", fact), float) for fact in file.needs)


def _check_ways(file: ProblemFile) -> None:
    for name, goal in file.goals.items():
        for way in goal.ways or ():
            if way not in file.actions:
                hint = did_you_mean(way, file.actions) or did_you_mean(way.lower(), file.actions)
                raise ValidationError(f"there is no action {way!r}{hint}", "goals", name, "ways")
