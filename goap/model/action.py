"""An action: what it needs, what it does and what it costs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from goap.errors import ModelError
from goap.model.callbacks import StateFunction, as_reads, blame, of_state_and_target
from goap.model.conditions import Condition, as_condition
from goap.model.effects import Assign, Computed, Conditional, Copy, Effect, as_effect
from goap.model.parameters import (
    TARGET,
    Template,
    as_params,
    may_be_lifted,
    taking_params,
    template_of,
)
from goap.model.places import AT, Place
from goap.model.state import State
from goap.model.table import Table, as_table
from goap.model.values import Value, as_amount, as_name, as_value, kind_of

Facts: TypeAlias = Mapping[str, Any]
FactsOfTarget: TypeAlias = Callable[[Any], Facts]
StateDependent: TypeAlias = float | Callable[[State, Any], float]

NEAREST = 4  # a plain choice, not measured
REACH_BY = ("walk", "line", "sight")

_NO_PARAMS: Table[Any] = Table()
_NO_FACTS = frozenset[str]()


def _identities(params: Table[Any]) -> object:
    return params and {name: p if isinstance(p, str) else id(p) for name, p in params.items()}


@attrs.frozen(init=False, repr=False)
class Action:
    """Something that a plan may do, any number of times.

    `cost` and `duration` are numbers or pure functions of `(state, target)`, and `when` is a
    check in code. `reads` names the facts that they read, which lets a planner drop the rest.

    `target` is a tag: the action is then bound to each target with that tag, and `pre` and
    `effects` may be functions of the target. Of targets that give the same `pre` and `effects`,
    only the `nearest` few are bound (None for all). The walk ends `reach` short of the target.

    `params` names more entities, each by a tag. In facts and values, `{target}` and `{NAME}` stand
    for their names. Such an action is lifted: a `Problem` grounds it, once for each binding.
    """

    name: str
    pre: Table[Condition]
    effects: Table[Effect]
    cost: StateDependent
    duration: StateDependent
    when: Callable[[State, Any], bool] | None
    reads: frozenset[str] | None
    min_cost: float
    target: str | Place | None = attrs.field(eq=lambda t: t if isinstance(t, str) else id(t))
    nearest: int | None
    reach: float
    reach_by: str
    """Set by a `Task`. Only a problem with `walk_seconds` heeds it."""
    pre_of: FactsOfTarget | None
    effects_of: FactsOfTarget | None
    params: Table[Any] = attrs.field(eq=_identities)
    """Each parameter's tag or, once it is ground, its entity."""
    place: Place | None = attrs.field(init=False, default=None, eq=False)
    """The target that this action is bound to."""
    template: Template | None = attrs.field(init=False, default=None, eq=False)
    """None unless it is lifted."""
    origin: Action | None = attrs.field(init=False, default=None, eq=False)
    """The lifted action that it was grounded from."""
    function_reads: frozenset[str] | None = attrs.field(init=False, default=None, eq=False)
    """The facts that its functions and conditional effects read. None if that may be any."""
    shape: object = attrs.field(init=False, factory=object, eq=False)
    """A token. Actions with the same one differ only in their target and its `at` effect."""

    def __init__(
        self,
        name: str,
        pre: Facts | FactsOfTarget | None = None,
        effects: Facts | FactsOfTarget | None = None,
        cost: float | StateFunction[float] = 1,
        *,
        duration: float | StateFunction[float] = 0,
        when: StateFunction[bool] | None = None,
        reads: Iterable[str] | None = None,
        min_cost: float = 0,
        target: str | Place | None = None,
        nearest: int | None = NEAREST,
        reach: float = 0,
        reach_by: str = "walk",
        params: Mapping[str, Any] | None = None,
        pre_of: FactsOfTarget | None = None,
        effects_of: FactsOfTarget | None = None,
    ) -> None:
        of = f"of action {as_name(name, 'the name of an action')!r}"
        if callable(pre):
            pre, pre_of = None, pre
        if callable(effects):
            effects, effects_of = None, effects
        if target is None and (pre_of or effects_of):
            raise ModelError(f"pre or effects {of} is a function of the target, but it has none")
        if nearest is not None and (type(nearest) is not int or nearest < 1):
            raise ModelError(f"nearest {of} must be 1 or more, or None, not {nearest!r}")
        params = as_params(params, f"the params {of}") if params else _NO_PARAMS
        if TARGET in params:
            raise ModelError(f"the params {of} cannot have a {TARGET!r}; give that as target=")
        if params:
            cost, duration, when = (taking_params(f, params) for f in (cost, duration, when))
        conditions = {} if pre is None else pre
        changes = {} if effects is None else effects
        if target is not None and not isinstance(target, str):
            where = as_name(getattr(target, "name", None), f"the name of the target {of}")
            conditions = _for_target(pre_of, target, f"the preconditions {of}") or conditions
            changes = _for_target(effects_of, target, f"the effects {of}") or changes
            changes, pre_of, effects_of = {**changes, AT: Assign(where, str)}, None, None
        self.__attrs_init__(
            name,
            as_table(conditions, as_condition, f"the preconditions {of}"),
            as_table(changes, as_effect, f"the effects {of}"),
            _as_state_dependent(cost, f"the cost {of}"),
            _as_state_dependent(duration, f"the duration {of}"),
            None if when is None else of_state_and_target(when, f"the when= {of}"),
            as_reads(reads),
            as_amount(min_cost, f"min_cost {of}"),
            target,
            nearest,
            as_amount(reach, f"the reach {of}"),
            reach_by,
            pre_of,
            effects_of,
            params,
        )
        if not isinstance(target, str):
            object.__setattr__(self, "place", target)
        object.__setattr__(self, "function_reads", _read_by_functions(self))
        is_flat = not params and not self.reads and not may_be_lifted(self.pre, self.effects)
        if not is_flat and all(isinstance(tag, str) for tag in params.values()):
            declared = [*params] if target is None else [TARGET, *params]
            tables = self.pre, self.effects, dict.fromkeys(sorted(self.reads or ()))
            object.__setattr__(self, "template", template_of(tables, declared, f"action {name!r}"))
        if not callable(self.cost):
            self._require_min_cost(self.cost)

    def bind(self, target: Place) -> Action:
        """This action aimed at one target. It then also sets `at`."""
        return attrs.evolve(self, target=target)

    def rebound(self, target: Place) -> Action:
        """This bound action with another target, which spares checking all of it again."""
        copy: Any = _Draft(self)
        copy.effects = Table({**self.effects, AT: Assign(target.name, str)})
        copy.target = copy.place = target
        return _frozen(copy)

    def replaced(self, **fields: Any) -> Action:
        """A copy with these fields changed, and nothing checked."""
        copy: Any = _Draft(self)
        for field, value in fields.items():
            setattr(copy, field, value)
        copy.function_reads, copy.shape = _read_by_functions(copy), object()
        return _frozen(copy)

    @property
    def entities(self) -> tuple[Any, ...]:
        """All that a ground action binds, its target first."""
        if self.template or not self.params:
            return () if self.place is None else (self.place,)
        bound = self.params.values()
        return (*bound,) if self.place is None else (self.place, *bound)

    @property
    def tag(self) -> str | None:
        """The tag of the targets that this action has yet to be bound to."""
        return self.target if isinstance(self.target, str) else None

    @property
    def label(self) -> str:
        place = self.place
        if self.params and not self.template:
            parts = [f"{name}={entity.name}" for name, entity in self.params.items()]
            return f"{self.name}({', '.join(parts if place is None else [place.name, *parts])})"
        return self.name if place is None else f"{self.name}({place.name})"

    @property
    def least_cost(self) -> float:
        """A cost that this action never goes below."""
        return self.min_cost if callable(self.cost) else self.cost

    @property
    def effect_conditions(self) -> list[Table[Condition]]:
        """The conditions of each case of its conditional effects."""
        conditional = [each for each in self.effects.values() if isinstance(each, Conditional)]
        return [conditions for each in conditional for conditions, _ in each.cases if conditions]

    def allows(self, state: State) -> bool:
        """Whether the preconditions hold and the `when=` check passes."""
        for fact, condition in self.pre.items():
            if not condition.holds(state[fact]):
                return False
        return self.when is None or self.passes_check(state)

    def passes_check(self, state: State) -> bool:
        return self.when is None or bool(self._call(self.when, state, self.reads, "when= check"))

    def cost_in(self, state: State) -> float:
        """The cost in `state`, without the walk."""
        if not callable(self.cost):
            return self.cost
        return self._require_min_cost(self._amount(self.cost, state, "cost"))

    def duration_in(self, state: State) -> float:
        """The duration in `state`, without the walk."""
        if not callable(self.duration):
            return self.duration
        return self._amount(self.duration, state, "duration")

    def compute(self, fact: str, effect: Computed, state: State) -> Value:
        """The checked value of one of this action's computed effects."""
        reads = self.reads if effect.reads is None else effect.reads
        raw = self._call(effect.function, state, reads, "computed effect")
        if type(raw) is int and state.kinds.of(fact) is float and -1e300 < raw < 1e300:
            return raw  # the usual case, with nothing to tidy
        where = f"the computed effect of action {self.label!r}"
        value = as_value(raw, where)
        if value is False and state.kinds.of(fact) is float:
            return 0  # copied from an absent fact of no known kind
        source = effect.function.fact if isinstance(effect.function, Copy) else None
        if value is False and source is not None and state.kinds.of(source) is None:
            return state.kinds.default(fact)
        state.kinds.check(fact, kind_of(value), where)
        return value

    def _amount(self, function: Callable[[State, Any], float], state: State, part: str) -> float:
        amount = self._call(function, state, self.reads, part)
        if type(amount) in (int, float) and 0 <= amount < 1e300:
            return amount  # type: ignore[no-any-return]
        amount = 0 if amount is False else amount  # an absent fact of no known kind
        return as_amount(amount, f"the {part} of action {self.label!r}")

    def _require_min_cost(self, cost: float) -> float:
        if cost < self.min_cost:
            raise ModelError(
                f"the cost of action {self.label!r} is {cost}, below its min_cost {self.min_cost}"
            )
        return cost

    def _call(
        self,
        function: Callable[[State, Any], Any],
        state: State,
        reads: frozenset[str] | None,
        part: str,
    ) -> Any:
        view = state if reads is None else state.limited_to(reads, self.name)
        try:
            if (recording := state.kinds.recording) is not None:
                return recording.call(function, view, self.target)
            return function(view, self.target)
        except Exception as error:
            if isinstance(error, ModelError) and f"action {self.name!r}" in str(error):
                raise
            raise blame(error, f"the {part} of action {self.label!r}") from error

    def __hash__(self) -> int:
        return hash(
            (self.name, getattr(self.target, "name", None), self.label if self.params else None)
        )

    def __repr__(self) -> str:
        parts = {
            "pre": self.pre_of or self.pre,
            "effects": self.effects_of or self.effects,
            "duration": self.duration,
            "when": self.when,
            "min_cost": self.min_cost,
            "target": self.target,
            "reach": self.reach,
            "params": self.params,
        }
        shown = [f"{key}={value!r}" for key, value in parts.items() if value]
        if self.cost != 1:
            shown.append(f"cost={self.cost!r}")
        if self.reads is not None:
            shown.append(f"reads={sorted(self.reads)!r}")
        if self.nearest != NEAREST:
            shown.append(f"nearest={self.nearest!r}")
        return f"Action({', '.join([repr(self.name), *shown])})"


class _Draft(Action):
    """A copy that may yet be changed. Setting a frozen one's fields takes five times as long."""

    __slots__ = ()
    __setattr__, __delattr__ = object.__setattr__, object.__delattr__

    def __init__(self: Any, of: Action) -> None:
        self.name, self.pre, self.effects = of.name, of.pre, of.effects
        self.cost, self.min_cost, self.duration = of.cost, of.min_cost, of.duration
        self.when, self.reads, self.function_reads = of.when, of.reads, of.function_reads
        self.target, self.place, self.nearest = of.target, of.place, of.nearest
        self.reach, self.reach_by = of.reach, of.reach_by
        self.pre_of, self.effects_of, self.params = of.pre_of, of.effects_of, of.params
        self.template, self.origin, self.shape = of.template, of.origin, of.shape


def _frozen(draft: Action) -> Action:
    draft.__class__ = Action
    return draft


def _read_by_functions(action: Action) -> frozenset[str] | None:
    has_function = callable(action.cost) or callable(action.duration) or action.when is not None
    facts = action.reads if has_function else _NO_FACTS
    for effect in action.effects.values():
        if isinstance(effect, (Computed, Conditional)):
            reads = action.reads if effect.reads is None else effect.reads
            facts = None if facts is None or reads is None else facts | reads
    return facts


def _as_state_dependent(raw: object, what: str) -> StateDependent:
    return of_state_and_target(raw, what) if callable(raw) else as_amount(raw, what)


def _for_target(function: FactsOfTarget | None, target: Place, what: str) -> Facts | None:
    if function is None:
        return None
    try:
        facts = function(target)
    except Exception as error:
        raise blame(error, f"{what} for {target.name!r}") from error
    if not isinstance(facts, Mapping):
        raise ModelError(f"{what} for {target.name!r} must be a dict of facts, not {facts!r}")
    return facts
