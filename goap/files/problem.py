"""Loading a problem file, and the parts of that which a domain file shares."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import attrs

from goap.errors import InputError, ModelError
from goap.files.converter import reader
from goap.files.cross_checks import cross_check, parameters_of
from goap.files.document import given_document, read_document
from goap.files.domain_schema import AgentGoalTable, TaskTable
from goap.files.dotted_keys import join_dotted_keys
from goap.files.problem_schema import ActionTable, GoalTable, ProblemFile
from goap.files.validation import ValidationError, text, under
from goap.model import Action, Goal, Need, Problem, Target
from goap.model.chance import with_chance
from goap.model.grounding import MAX_GROUND

MAX_ACTIONS = 50_000
MAX_GOALS = 1_000
MAX_ENTITIES = 10_000
_MOST = {"actions": MAX_ACTIONS, "goals": MAX_GOALS, "entities": MAX_ENTITIES}


def load_problem(path: str | PathLike[str]) -> Problem:
    """Read a problem from a TOML or JSON file, or raise an `InputError` that says what is wrong.

    If a fact is used as two kinds, the error's `__cause__` is a `MixedKindsError`.
    """
    with faults_in(path):
        return _problem(read_tables(path))


def given_problem(given: object, label: str) -> Problem:
    """The same, from a file's text or data. `label` stands for the file in errors."""
    with faults_in(label):
        return _problem(given_tables(given, label))


@contextmanager
def faults_in(path: str | PathLike[str]) -> Iterator[None]:
    """Report what the block refuses as a fault of this file."""
    try:
        yield
    except ValidationError as error:
        raise error.in_file(path) from error.__cause__
    except ModelError as error:
        raise InputError(str(error), file=path) from error


def read_tables(path: str | PathLike[str]) -> dict[str, Any]:
    return _tables(read_document(path, most=_MOST))


def given_tables(given: object, label: str) -> dict[str, Any]:
    try:
        return _tables(given_document(given, _MOST))
    except InputError as error:
        raise InputError(error.cause, file=label, place=error.place) from None


def _tables(document: dict[str, Any]) -> dict[str, Any]:
    under("$schema", text, document.pop("$schema", ""))
    if "goal" in document and "goals" in document:
        raise ValidationError("give either goal or goals, not both", "goals")
    for key, example in (("actions", "chop"), ("entities", "tree")):
        if isinstance(document.get(key), list):
            cause = f"expected a table of {key} by name, as in {key}.{example}, not a list"
            raise ValidationError(cause, key)
    join_dotted_keys(document)
    return document


def goal_of(name: str, table: GoalTable, **settings: Any) -> Goal:
    settings.update(ways=table.ways, for_any=table.for_any, for_all=table.for_all)
    return Goal.any_of(name, table.alternatives, table.priority, **settings)


def needs_of(file: ProblemFile) -> tuple[Need, ...]:
    return tuple(Need(fact, need.rate, need.critical) for fact, need in file.needs.items())


def bounds_of(file: ProblemFile) -> dict[str, tuple[float | None, float | None]]:
    return {fact: (bounds.min, bounds.max) for fact, bounds in file.bounds.items()}


def _problem(document: dict[str, Any]) -> Problem:
    try:
        file: ProblemFile = reader(ProblemFile)(document)
    except ValidationError as error:
        raise _with_advice(error) from None
    cross_check(file, {n: parameters_of(a.target, a.params) for n, a in file.actions.items()})
    _check_targets(file)
    goals = [under("goals", under, n, goal_of, n, goal) for n, goal in file.goals.items()]
    if "goals" in document and not goals:
        raise ValidationError("there is no goal in this table", "goals")
    if "goal" not in document and not goals:
        raise ValidationError(
            "there is no goal; add a table named goal, with the facts to bring about"
        )
    return Problem(
        file.start,
        goals or [Goal("goal", file.goal)],
        [under("actions", under, n, _action, n, action) for n, action in file.actions.items()],
        bounds=bounds_of(file),
        needs=needs_of(file),
        targets=[Target(n, e.position, e.tags, facts=e.facts) for n, e in file.entities.items()],
        position=file.position,
        speed=file.speed,
    )


def _action(name: str, table: ActionTable) -> Action:
    return Action(
        name,
        table.pre,
        table.effects,
        duration=table.duration,
        target=table.target,
        params=table.params,
        nearest=table.nearest,
        reach=table.reach,
        **({"cost": table.cost} if table.chance == 1 else _priced(table)),
    )


def _priced(table: ActionTable) -> dict[str, Any]:
    return {"reads": (), **with_chance(table.chance, table.cost, None, "the chance")}


def _check_targets(file: ProblemFile) -> None:
    """Counted first, as a `Problem` binds every target before it grounds the other parameters."""
    tagged = Counter(tag for entity in file.entities.values() for tag in {*entity.tags})
    bindings = 0
    for name, action in file.actions.items():
        count = 0 if action.target is None else tagged[action.target]
        if (bindings := bindings + count) > MAX_GROUND:
            cause = (
                f"with its target ({count:,} tagged {action.target!r}), the actions pass the limit"
                f" of {MAX_GROUND:,} bindings; use narrower tags"
            )
            raise ValidationError(cause, "actions", name)


def _with_advice(error: ValidationError) -> ValidationError:
    """Tell a key that belongs in a domain file from one that is misspelt."""
    match error.keys:
        case ("actions" | "goals" as section, _, key) if error.cause.startswith("unknown key"):
            if key in attrs.fields_dict(TaskTable if section == "actions" else AgentGoalTable):
                cause = "unknown key in a problem; it is for agents, whose files load_domain reads"
                return ValidationError(cause, *error.keys)
    return error
