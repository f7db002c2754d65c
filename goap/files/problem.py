"""Reading a problem file. It is walked by hand, which keeps cattrs out of `import goap`."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeVar

from goap.errors import InputError, MixedKindsError, ModelError, did_you_mean
from goap.files import shapes
from goap.files.document import read_document
from goap.files.facts import read_condition, read_effect, read_value
from goap.files.shapes import Misfit, dotted, number, record, table, under
from goap.model import Action, Goal, Need, Problem
from goap.model.values import Kind, common_kind, kind_name, kind_of

T = TypeVar("T")
Keys = tuple[str, ...]

MAX_ACTIONS = 50_000
MAX_FACTS = 20_000
MAX_GOALS = 1_000

_SECTIONS = ("start", "goal", "goals", "actions", "bounds", "needs", "format")


def load_problem(path: str | PathLike[str]) -> Problem:
    """Read a problem from a TOML or JSON file, or raise an `InputError` that says what is wrong.

    If a fact is used as two kinds, the error's `__cause__` is a `MixedKindsError`.
    """
    document = read_document(path, most={"actions": MAX_ACTIONS, "goals": MAX_GOALS})
    try:
        return _Reader().problem(document)
    except Misfit as misfit:
        raise misfit.in_file(path) from misfit.__cause__
    except ModelError as error:
        raise InputError(str(error), file=path) from error


class _Reader:
    """Reads one document, remembering where each fact was first given a kind."""

    def __init__(self) -> None:
        self._uses: dict[str, tuple[Kind, Keys]] = {}

    def problem(self, document: dict[str, Any]) -> Problem:
        record(document, _SECTIONS)
        start = self._facts(document, ("start",), read_value, kind_of)
        goals = self._goals(document)
        actions = under("actions", self._actions, document.get("actions", {}))
        _check_ways(goals, actions)
        bounds = self._facts(document, ("bounds",), _read_bounds, lambda _: float)
        needs = self._facts(document, ("needs",), _read_need, lambda _: float)
        return Problem(
            start,
            goals,
            actions,
            bounds=bounds,
            needs=[Need(fact, rate, critical) for fact, (rate, critical) in needs.items()],
        )

    def _goals(self, document: dict[str, Any]) -> list[Goal]:
        if "goal" in document and "goals" in document:
            raise Misfit("give either goal or goals, not both", "goals")
        if "goal" in document:
            return [Goal("goal", self._facts(document, ("goal",), read_condition))]
        if "goals" not in document:
            raise Misfit("there is no goal; add a table named goal, with the facts to bring about")
        goals = under("goals", _named, document["goals"], self._goal)
        if not goals:
            raise Misfit("there is no goal in this table", "goals")
        return list(goals.values())

    def _goal(self, name: str, raw: object) -> Goal:
        if not isinstance(raw, dict):
            raise Misfit("expected a goal's table; the facts of a single goal go in goal instead")
        given = record(raw, ("conditions", "priority", "ways"), required=["conditions"])
        conditions = self._facts(given, ("goals", name, "conditions"), read_condition)
        priority = under("priority", number, given.get("priority", 0))
        ways = under("ways", _read_ways, given["ways"]) if "ways" in given else None
        return Goal(name, conditions, priority, ways=ways)

    def _actions(self, raw: object) -> list[Action]:
        if isinstance(raw, list):
            raise Misfit("expected a table of actions by name, as in actions.chop, not a list")
        return list(_named(raw, self._action).values())

    def _action(self, name: str, raw: object) -> Action:
        if "preconditions" in table(raw):
            raise Misfit("unknown key; did you mean 'pre'?", "preconditions")
        given = record(raw, ("pre", "effects", "cost", "duration"))
        return Action(
            name,
            self._facts(given, ("actions", name, "pre"), read_condition),
            self._facts(given, ("actions", name, "effects"), read_effect),
            under("cost", _amount, given.get("cost", 1)),
            duration=under("duration", _amount, given.get("duration", 0)),
        )

    def _facts(
        self,
        parent: dict[str, Any],
        keys: Keys,
        read: Callable[[object], T],
        kind: Callable[[Any], Kind] = lambda entry: entry.kind,
    ) -> dict[str, T]:
        """The optional table of facts in `parent` that `keys` leads to."""

        def read_fact(fact: str, raw: object) -> T:
            entry = read(raw)
            self._note(fact, kind(entry), keys)
            return entry

        return under(keys[-1], _named, parent.get(keys[-1], {}), read_fact)

    def _note(self, fact: str, kind: Kind, keys: Keys) -> None:
        known, first = self._uses.setdefault(fact, (kind, keys))
        if len(self._uses) > MAX_FACTS:
            raise Misfit(f"there are more facts than the limit of {MAX_FACTS:,}")
        agreed = common_kind(known, kind)
        if agreed is None:
            hint = " (anything in quotes is a string)" if str in (known, kind) else ""
            cause = (
                f"the fact is {kind_name(kind)} here"
                f" but {kind_name(known)} at {dotted((*first, fact))}{hint}"
            )
            raise Misfit(cause) from MixedKindsError(cause, fact)
        if agreed is not known:
            self._uses[fact] = (agreed, keys)


def _named(raw: object, read: Callable[[str, object], T]) -> dict[str, T]:
    if "" in table(raw):
        raise Misfit("a name may not be empty", "")
    return {name: under(name, read, name, entry) for name, entry in table(raw).items()}


def _read_ways(raw: object) -> list[str]:
    if not isinstance(raw, list) or not raw or not all(isinstance(n, str) and n for n in raw):
        raise shapes.unexpected(raw, "a list of one or more names of actions")
    return raw


def _check_ways(goals: list[Goal], actions: list[Action]) -> None:
    names = dict.fromkeys(action.name for action in actions)
    for goal in goals:
        for way in goal.ways or ():
            if way not in names:
                cause = f"there is no action {way!r}{did_you_mean(way, names)}"
                raise Misfit(cause, "goals", goal.name, "ways")


def _amount(raw: object) -> float:
    amount = number(raw)
    if amount < 0:
        raise shapes.unexpected(raw, "zero or more")
    return amount


def _read_bounds(raw: object) -> tuple[float | None, float | None]:
    if isinstance(raw, list):
        raw = dict(zip(("min", "max"), shapes.listed(raw, 2), strict=True))
    given = record(raw, ("min", "max"))
    low, high = (
        None if given.get(end) is None else under(end, number, given[end]) for end in ("min", "max")
    )
    if low is not None and high is not None and low > high:
        raise Misfit(f"min, {low}, is above max, {high}")
    return low, high


def _read_need(raw: object) -> tuple[float, float]:
    given = record(raw, ("rate", "critical"), required=("rate", "critical"))
    return under("rate", _amount, given["rate"]), under("critical", number, given["critical"])
