"""What an agent wants."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from goap.errors import ModelError
from goap.model.callbacks import blame
from goap.model.conditions import Condition, as_condition
from goap.model.game_wording import Wording, as_wording
from goap.model.parameters import Template, as_params, template_of
from goap.model.state import State
from goap.model.table import Table, as_table
from goap.model.values import Kinds, as_name, as_number, plain


@attrs.frozen(init=False, repr=False)
class Goal:
    """Conditions to bring about. Among unmet goals, the highest `priority` comes first.

    `priority` is a number or a pure function of the state. A goal whose `when(state)` is false
    is not wanted just now. An agent takes up a `repeat=True` goal afresh each time it is met.

    `ways` names the actions with which `NeedsPlanner` may meet the conditions; by default, any
    whose effects help. The planners that promise a cheapest plan ignore it. With `lead_only`, as
    for idling, `NeedsPlanner` never adds its steps after those of a more urgent goal.

    A goal made by `any_of` has several `alternatives`. `conditions` is then the first of them, so
    a planner that reads nothing else is still sound.

    `for_any` and `for_all` name parameters, each by a tag, for the conditions to use as `{NAME}`.

    `wording` is how to speak of it, where an agent's reasons are put into sentences.
    """

    name: str
    conditions: Table[Condition]
    priority: float | Callable[[State], float]
    repeat: bool
    when: Callable[[State], bool] | None
    ways: tuple[str, ...] | None
    or_else: tuple[Table[Condition], ...]
    """The alternatives after the first."""
    for_any: Table[str]
    for_all: Table[str]
    given_wording: Wording | None = attrs.field(default=None, alias="wording", hash=False)
    """The name is long, as a subclass may have a `wording` of its own."""
    lead_only: bool = False
    template: Template | None = attrs.field(init=False, default=None, eq=False)
    """None unless it is lifted."""
    defined_in: object = attrs.field(init=False, default=None, eq=False)
    """For a goal from a domain file, what keeps its agents up to date."""

    def __init__(
        self,
        name: str,
        conditions: Mapping[str, Any],
        priority: float | Callable[[State], float] = 0,
        *,
        repeat: bool = False,
        when: Callable[[State], bool] | None = None,
        ways: Iterable[str] | None = None,
        lead_only: bool = False,
        for_any: Mapping[str, str] | None = None,
        for_all: Mapping[str, str] | None = None,
        or_else: Iterable[Mapping[str, Any]] = (),
        wording: Wording | str | None = None,
    ) -> None:
        name = as_name(name, "the name of a goal")
        of = f"of goal {name!r}"
        if when is not None and not callable(when):
            raise ModelError(f"the when= {of} must be a function of the state, not {when!r}")
        self.__attrs_init__(
            name,
            as_table(conditions, as_condition, f"the conditions {of}"),
            priority if callable(priority) else as_number(priority, f"the priority {of}"),
            repeat,
            when,
            None if ways is None else _as_ways(ways, f"the ways {of}"),
            tuple([as_table(other, as_condition, f"the conditions {of}") for other in or_else]),
            as_params(for_any or {}, f"the for_any {of}"),
            as_params(for_all or {}, f"the for_all {of}"),
            as_wording(wording, f"the wording {of}"),
            bool(lead_only),
        )
        for both in self.for_any.keys() & self.for_all.keys():
            raise ModelError(f"{both!r} is in both the for_any and the for_all {of}")
        template = template_of(self.alternatives, [*self.for_any, *self.for_all], f"goal {name!r}")
        if template is None and (for_any or for_all):
            template = Template(frozenset())
        object.__setattr__(self, "template", template)

    @classmethod
    def any_of(
        cls,
        name: str,
        alternatives: Iterable[Mapping[str, Any]],
        priority: float | Callable[[State], float] = 0,
        *,
        repeat: bool = False,
        when: Callable[[State], bool] | None = None,
        ways: Iterable[str] | None = None,
        lead_only: bool = False,
        for_any: Mapping[str, str] | None = None,
        for_all: Mapping[str, str] | None = None,
        wording: Wording | str | None = None,
    ) -> Goal:
        """A goal that is met once all the conditions of any one alternative hold."""
        is_list = isinstance(alternatives, Iterable) and not isinstance(alternatives, Mapping | str)
        tables = list(alternatives) if is_list else []
        if not tables:
            raise ModelError(
                f"the alternatives of goal {name!r} must be a list of one or more dicts of facts,"
                f" not {alternatives!r}"
            )
        first, *others = tables
        return cls(
            name,
            first,
            priority,
            repeat=repeat,
            when=when,
            ways=ways,
            lead_only=lead_only,
            for_any=for_any,
            for_all=for_all,
            or_else=others,
            wording=wording,
        )

    @property
    def alternatives(self) -> tuple[Table[Condition], ...]:
        """The sets of conditions that each meet it. A plain goal has one."""
        return self.conditions, *self.or_else

    def split(self) -> list[Goal]:
        """A plain goal for each alternative, otherwise like this one."""
        if not self.or_else:
            return [self]
        return [attrs.evolve(self, conditions=each, or_else=()) for each in self.alternatives]

    @property
    def facts(self) -> tuple[str, ...]:
        """The facts that its conditions are on."""
        if not self.or_else:
            return tuple(self.conditions)
        return tuple(dict.fromkeys(fact for each in self.alternatives for fact in each))

    def is_met(self, state: State) -> bool:
        if self.template is not None:
            raise ModelError(f"goal {self.name!r} is lifted; ask the one in a Problem's goals")
        for fact, condition in self.conditions.items():
            if not condition.holds(state[fact]):
                return bool(self.or_else) and any(all_hold(each, state) for each in self.or_else)
        return True

    def note_kinds(self, kinds: Kinds) -> None:
        """Record the kind of each of its facts, or raise if one clashes."""
        for conditions in () if self.template else self.alternatives:
            for fact, condition in conditions.items():
                if kinds.of(fact) is not condition.kind:  # which spares wording the place
                    kinds.note(fact, condition.kind, f"goal {self.name!r}")

    def is_wanted(self, state: State) -> bool:
        try:
            return self.when is None or bool(self.when(state))
        except Exception as error:
            raise blame(error, f"the when= check of goal {self.name!r}") from error

    def priority_in(self, state: State) -> float:
        if not callable(self.priority):
            return self.priority
        try:
            priority = self.priority(state)
        except Exception as error:
            raise blame(error, f"the priority of goal {self.name!r}") from error
        if type(priority) in (int, float, bool) and -1e300 < priority < 1e300:
            return +priority
        priority = plain(priority)
        return (
            +priority
            if type(priority) is bool
            else as_number(priority, f"the priority of goal {self.name!r}")
        )

    def settled(self, priority: float) -> Goal:
        """This goal with its priority fixed and its `when=` taken as passed."""
        if self.priority == priority and self.when is None:
            return self
        goal = Goal.__new__(Goal)
        goal.__attrs_init__(
            self.name,
            self.conditions,
            priority,
            self.repeat,
            None,
            self.ways,
            self.or_else,
            self.for_any,
            self.for_all,
            lead_only=self.lead_only,
        )
        object.__setattr__(goal, "template", self.template)
        return goal

    def __repr__(self) -> str:
        options = {
            "priority": self.priority,
            "repeat": self.repeat,
            "when": self.when,
            "ways": self.ways,
            "lead_only": self.lead_only,
            "for_any": self.for_any,
            "for_all": self.for_all,
        }
        shown = "".join(f", {key}={value!r}" for key, value in options.items() if value)
        if self.or_else:
            return f"Goal.any_of({self.name!r}, {list(self.alternatives)!r}{shown})"
        return f"Goal({self.name!r}, {self.conditions!r}{shown})"


def all_hold(conditions: Table[Condition], state: State) -> bool:
    for fact, condition in conditions.items():  # `all` takes twice as long
        if not condition.holds(state[fact]):
            return False
    return True


def _as_ways(raw: object, what: str) -> tuple[str, ...]:
    names = [raw] if isinstance(raw, str) else raw
    if not isinstance(names, Iterable):
        raise ModelError(f"{what} must be a list of names of actions, not {raw!r}")
    ways = tuple(sorted({as_name(name, f"each of {what}") for name in names}))
    if not ways:
        raise ModelError(f"{what} must name at least one action")
    return ways
