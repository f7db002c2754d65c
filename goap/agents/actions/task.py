"""An action with a life in the world."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from types import FunctionType
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from goap.agents.actions.near_misses import warn_of_near_misses
from goap.agents.runtime.copying import note_decorated
from goap.errors import ModelError, did_you_mean
from goap.model.action import NEAREST, REACH_BY, Action
from goap.model.callbacks import is_plain_function, require_plain
from goap.model.game_wording import Wording, as_wording
from goap.model.places import Point


class ActionFailed(Exception):
    """Raise this in a hook to fail the step. Its message goes to the trace as the cause."""


HOLDING = "has_"


def holding_fact(slot: str) -> str:
    """The fact that is true while an inventory slot is full."""
    return f"{HOLDING}{slot}"


Facts: TypeAlias = Mapping[str, Any] | Callable[..., Mapping[str, Any]]
Number: TypeAlias = float | Callable[..., float]
ReachBy: TypeAlias = Literal["walk", "line", "sight"]
Interruptible: TypeAlias = bool | Literal["while_walking"] | Callable[..., object]


class TaskSettings(TypedDict, total=False):
    """The keywords of `Task` and `action`, for a type checker."""

    name: str
    target: str | None
    params: Mapping[str, str]
    pre: Facts
    effects: Facts
    cost: Number
    duration: Number
    when: Callable[..., object] | None
    reads: Iterable[str] | None
    min_cost: float
    nearest: int | None
    reach: float
    reach_by: ReachBy
    writes: Iterable[str] | None
    sets_only: Collection[str] | None
    hopes: Facts
    until: Facts
    patience: Number
    chance: Number
    on_failure: Facts
    reserves: bool
    keeps: str | None
    interruptible: Interruptible
    retry_after: float
    update_period: float
    wording: Wording | str
    targets: Callable[[Any], Iterable[Any]]
    destination: Callable[[Any, Any], Point | None]
    time_taken: Callable[[Any, Any], float | None]
    on_start: Callable[[Any, Any], object]
    on_arrive: Callable[[Any, Any], object]
    on_update: Callable[[Any, Any, float], object]
    on_finish: Callable[[Any, Any], object]
    on_abort: Callable[[Any, Any, str], object]


class Task:
    """Subclass this, set what you need, and override the hooks that you need.

    A step calls `on_start`, walks to its target, calls `on_arrive`, takes its duration with
    calls to `on_update`, then applies its effects and calls `on_finish`; or else `on_abort`.

    `wording = Wording(...)` is how to speak of it. Any other value of that name is the game's own.

    Keep no per-agent state on a task: agents that share one also share its compiled form.
    """

    name: str = "task"
    """By default the class's name in snake_case."""

    # For the planner, as in `Action`. Most may be a value or a method.
    target: str | None = None
    params: Mapping[str, str] = {}
    pre: Facts = {}
    effects: Facts = {}
    cost: Number = 1
    duration: Number = 0
    when: Callable[..., Any] | None = None
    reads: Iterable[str] | None = None
    min_cost: float = 0
    nearest: int | None = NEAREST
    reach: float = 0
    reach_by: ReachBy = "walk"
    """How `reach` is measured: along the way, in a straight line, or in a clear straight line."""

    writes: Iterable[str] | None = None
    """The facts that this task is taken for. A change in its targets then disturbs only agents
    whose goals rest on those. By default all that it sets, or any fact if that is a function."""
    sets_only: Collection[str] | None = None
    """Every fact that a function in `effects` may set. Plans for others need not bind the task."""
    hopes: Facts = {}
    """Effects that plans count on but the step does not apply: a search hopes to find food."""
    until: Facts = {}
    """Conditions to wait for, in place of the duration. Plain values among them are hopes.

    With only a `destination`, the wait may end on the way. If its effects come early and its `pre`
    no longer holds, the step is skipped.
    """
    patience: Number = math.inf
    """Seconds, or a method of `(agent, target)`, from arrival until the step fails."""
    chance: Number = 1
    """Of success, which may be a function of `(state, target)`. Plans pay cost / chance."""
    on_failure: Facts = {}
    """The effects of a miss."""
    reserves: bool = False
    """Whether the target and the parameters are reserved for the step, its walk included."""
    keeps: str | None = None
    """An inventory slot. The target ends up there, reserved until `has_<slot>` is set false."""
    interruptible: Interruptible = True
    """Or a method of `(agent, target)`. If false, a better goal or plan waits for the step.
    With "while_walking", it waits once the agent has arrived."""
    retry_after: float = 5
    """Seconds for which a target is left alone once this task has failed on it.

    An interruption is no failure. If there was no way there, new ground or a new position ends it.
    """
    update_period: float = 0.25

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower().strip("_")
        for wrong, meant in _MISNOMERS.items():
            if wrong in vars(cls):
                raise ModelError(f"action {cls.name!r} has no setting {wrong!r}; call it {meant!r}")
        for setting in _SETTINGS:
            value = vars(cls).get(setting)
            # `cost = lambda state, target: ...` would otherwise be handed the task as its state.
            if isinstance(value, FunctionType) and value.__code__.co_varnames[:1] != ("self",):
                setattr(cls, setting, staticmethod(value))

    def __init__(self, **settings: Unpack[TaskSettings]) -> None:
        for setting, value in settings.items():
            if setting == "wording" and _has_no_use_for_wording(self):
                value = as_wording(value, f"the wording of action {self.name!r}")
            elif not hasattr(self, setting):
                hint = did_you_mean(setting, (*_SETTINGS, "wording"))
                raise ModelError(f"action {self.name!r} has no setting {setting!r}{hint}")
            setattr(self, setting, value)
        _check(self)

    def targets(self, agent: Any) -> Iterable[Any]:
        """The targets to plan with: by default, everything with the tag that it knows of.

        When your answer changes, say so with `target.touch()` or `agent.reconsider()`.
        """
        return () if self.target is None else agent.known(self.target)

    def destination(self, agent: Any, target: Any) -> Point | None:
        """Where to walk, or None to stay. Asked again whenever the target has moved."""
        return None if target is None else target.position

    def time_taken(self, agent: Any, target: Any) -> float | None:
        """How long the step really takes, asked on arrival. None means as long as planned."""
        return None

    def on_start(self, agent: Any, target: Any) -> None:
        """The step has begun, and its walk is next."""

    def on_arrive(self, agent: Any, target: Any) -> None:
        """The walk is over, and the duration is next."""

    def on_update(self, agent: Any, target: Any, dt: float) -> None:
        """Called every `update_period` seconds of the duration."""

    def on_finish(self, agent: Any, target: Any) -> None:
        """The effects have been applied. If this raises, they are undone."""

    def on_abort(self, agent: Any, target: Any, cause: str) -> None:
        """The step has failed or been interrupted, and its effects are not applied."""

    def __repr__(self) -> str:
        return f"<action {self.name}>"


_SETTINGS = tuple(Task.__annotations__)

_CHECKED = tuple(keyword for keyword in TaskSettings.__annotations__ if keyword != "wording")

_MISNOMERS = {"precondition": "pre", "preconditions": "pre", "effect": "effects"}
"""What other libraries call these. Left alone, they would be attributes that nothing reads."""


def _has_no_use_for_wording(task: Task) -> bool:
    return not hasattr(task, "wording") or isinstance(task.wording, Wording)


def overrides(task: Task, method: str) -> bool:
    return getattr(getattr(task, method), "__func__", None) is not getattr(Task, method)


def require_plain_hooks(task: Task) -> None:
    """For a task whose hooks were set after, or without, `Task.__init__`."""
    for hook in ("on_start", "on_arrive", "on_update", "on_finish", "on_abort"):
        if not is_plain_function(function := getattr(task, hook)):
            require_plain(function, f"the {hook} of action {task.name!r}")


def _check(task: Task) -> None:
    """Refuse a hook whose body would never run, and warn of a name that nothing would use."""
    of, keywords = f"of action {task.name!r}", _CHECKED
    # Read from the dicts, as a property may not work until the subclass's `__init__` has ended.
    own: dict[str, Any] = {}
    for holder in (*reversed(type(task).__mro__), task):
        own.update({} if holder in Task.__mro__ else vars(holder))
    for keyword, given in own.items():
        if keyword in keywords and callable(given := getattr(given, "__func__", given)):
            require_plain(given, f"the {keyword} {of}", may_yield=keyword == "targets")
    warn_of_near_misses(own, keywords, f"action {task.name!r}")
    # A warning and no error, as a game may have used these for values of its own.
    for setting, values in (("reach_by", REACH_BY), ("interruptible", ("while_walking",))):
        if isinstance(given := own.get(setting), str) and given not in values:
            hint = did_you_mean(given, values)
            warnings.warn(f"the {setting} {of} has no meaning for {given!r}{hint}", stacklevel=3)


def action(**settings: Unpack[TaskSettings]) -> Callable[[Callable[[Any, Any], None]], Task]:
    """Make a task of a function of `(agent, target)`, which is called when the step finishes."""

    def make_task(function: Callable[[Any, Any], None]) -> Task:
        named: TaskSettings = {"name": function.__name__, **settings, "on_finish": function}
        note_decorated(function, "on_finish")
        return Task(**named)

    return make_task


def as_task(given: Task | type[Task] | Action) -> Task:
    if isinstance(given, Task):
        return given
    if isinstance(given, type) and issubclass(given, Task):
        return given()
    if not isinstance(given, Action):
        raise ModelError(f"an agent's actions must be Task or Action objects, not {given!r}")
    if given.place is not None:
        raise ModelError(f"an agent finds its own targets, so give {given.label!r} a tag instead")
    shared = (
        "name",
        "target",
        "params",
        "cost",
        "duration",
        "when",
        "reads",
        "min_cost",
        "nearest",
        "reach",
    )
    return Task(
        pre=given.pre_of or given.pre,
        effects=given.effects_of or given.effects,
        **{setting: getattr(given, setting) for setting in shared},
    )
