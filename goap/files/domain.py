"""Domain files: agents' actions and goals as data, with their hooks from Python."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from goap.agents import Entity, Task, as_task
from goap.agents.actions.definitions import Definitions
from goap.agents.actions.grounding import lifted_action
from goap.errors import ModelError, did_you_mean
from goap.files.converter import reader
from goap.files.cross_checks import Checked, Parameters, cross_check, parameters_of
from goap.files.domain_schema import AgentGoalTable, DomainFile
from goap.files.problem import bounds_of, faults_in, given_tables, goal_of, needs_of, read_tables
from goap.files.validation import ValidationError, under
from goap.model import Goal, State
from goap.model.conditions import Condition, SameAs
from goap.model.parameters import TARGET
from goap.model.places import ORIGIN
from goap.model.static_facts import are_same
from goap.model.values import common_kind, kind_name, kind_of


def load_domain(
    path: str | PathLike[str], behaviours: Iterable[Task | type[Task]] = ()
) -> "Domain":
    """Read actions and goals for agents from a TOML or JSON file, or raise an `InputError`.

    A behaviour supplies the hooks of the action with its name, and the settings the file omits.

    An action that is only ever offered needs no `target`. Where a game makes its entities in
    Python, a tag or an entity's fact that the file uses once, and is one typo from a commoner one,
    gets a warning.
    """
    return Domain(path, behaviours)


class Domain:
    """`actions` and `goals` are sequences that also take a name: `domain.actions["store"]`.

    `start`, `needs`, `bounds`, `position`, `speed` and `entities` are the file's, to build with.
    """

    def __init__(self, path: str | PathLike[str], behaviours: Iterable[Task | type[Task]]) -> None:
        self.path = Path(path).absolute()  # a game may change its folder before a reload
        self.actions: Definitions[Task] = Definitions("action")
        self.goals: Definitions[Goal] = Definitions("goal")
        self._behaviours: dict[str, Task] = {}
        for behaviour in map(as_task, behaviours):
            if self._behaviours.setdefault(behaviour.name, behaviour) is not behaviour:
                raise ModelError(f"two behaviours are named {behaviour.name!r}")
        self._settings: dict[str, dict[str, Any]] = {}
        self._load(path)

    def __getstate__(self) -> tuple[dict[str, Any], object, object]:
        return vars(self), self.actions.with_versions(), self.goals.with_versions()

    def __setstate__(self, state: tuple[dict[str, Any], object, object]) -> None:
        vars(self).update(state[0])

    def reload(self) -> None:
        """Read the file again, and update the agents and entities that use its actions or goals.

        A bad file raises an `InputError`, and changes nothing. So does one that uses a fact as
        another kind than it has in the game.
        """
        self._load(self.path)

    @property
    def entities(self) -> list[Entity]:
        """New ones each time, to add to a world."""
        tables = self.entity_tables.items()
        return [Entity(name, e.position, e.tags, facts=dict(e.facts)) for name, e in tables]

    def _read(self, path: str | PathLike[str]) -> dict[str, Any]:
        return read_tables(path)

    def _load(self, path: str | PathLike[str]) -> None:
        with faults_in(path):
            document = self._read(path)
            if not document:  # as it may be for a moment while an editor saves it
                raise ValidationError("the file is empty")
            file: DomainFile = reader(DomainFile)(document)
            settings = {
                name: {key: getattr(table, key) for key in document["actions"][name]}
                for name, table in file.actions.items()
            }
            self._check_behaviours(file)
            tasks = [under("actions", under, n, self._task, n, s) for n, s in settings.items()]
            checked = cross_check(file, {task.name: self._parameters(task) for task in tasks})
            self._check_against_the_game(checked)
            for task in tasks:
                under("actions", under, task.name, _check, task)
            tables = {"goal": AgentGoalTable(file.goal)} if "goal" in document else file.goals
            goals = [under("goals", under, n, self._goal, n, t) for n, t in tables.items()]
            needs = needs_of(file)
        for doubt in checked.doubts:
            warnings.warn(str(doubt.in_file(path)), stacklevel=3)
        self._settings, self.entity_tables, self.kinds = settings, file.entities, checked.kinds
        self.start, self.needs, self.bounds = file.start, needs, bounds_of(file)
        self.position, self.speed = file.position or ORIGIN, file.speed
        self.actions.redefine(tasks)
        self.goals.redefine(goals)

    def _check_behaviours(self, file: DomainFile) -> None:
        for name in self._behaviours:
            if name not in file.actions:
                hint = did_you_mean(name, file.actions.keys() - self._behaviours.keys())
                cause = f"there is no action for the behaviour {name!r}{hint}"
                raise ValidationError(cause, "actions")

    def _check_against_the_game(self, checked: Checked) -> None:
        """A fact that now has a value of another kind would stop the agents at their next plan."""
        for fact, value in _facts_in_play([holder.actor for holder in self.actions.holders]):
            if fact in checked.kinds:
                (kind, place), now = checked.kinds[fact], kind_of(value)
                if common_kind(kind, now) is None:
                    cause = f"the fact is {kind_name(kind)} here but {kind_name(now)} in the game"
                    raise ValidationError(cause, *place)

    def _task(self, name: str, settings: dict[str, Any]) -> Task:
        if self._settings.get(name) == settings:
            return self.actions[name]
        task = copy(self._behaviours[name]) if name in self._behaviours else Task(name=name)
        for key, value in settings.items():
            try:
                setattr(task, key, _AllHold(value) if key == "when" else value)
            except AttributeError:
                raise ValidationError("its behaviour has this as a property", key) from None
        if "when" in settings and (task.reads is not None or name not in self._behaviours):
            task.reads = [*(task.reads or ()), *_AllHold(settings["when"]).facts]
        return task

    def _parameters(self, task: Task) -> Parameters:
        """A task that is no agent's own may have no tag, as its target is whatever offers it."""
        may_be_offered = {} if self.actions.would_be_held(task.name) else {TARGET: None}
        return {**may_be_offered, **parameters_of(task.target, task.params)}

    def _goal(self, name: str, table: AgentGoalTable) -> Goal:
        when = _AllHold(table.when) if table.when else None
        goal = goal_of(name, table, repeat=table.repeat, when=when, wording=table.wording)
        old = self.goals.get(name)
        return old if old is not None and old == goal else goal


class GivenDomain(Domain):
    """From a file's text or data, with nothing opened. `label` stands for the file in errors."""

    def __init__(self, given: object, label: str) -> None:
        self._given, self._label = given, label
        super().__init__(label, ())

    def _read(self, path: str | PathLike[str]) -> dict[str, Any]:
        return given_tables(self._given, self._label)


def _check(task: Task) -> None:
    """Find now what an agent would otherwise find in the middle of a game."""
    lifted_action(task, has_target=True)
    if task.keeps is not None and task.target is None:
        raise ValidationError("only an action with a target can keep it", "keeps")


def _facts_in_play(agents: list[Any]) -> Iterator[tuple[object, Any]]:
    """Each with its value, keyed as in `Checked.kinds`."""
    agents = [agent for agent in agents if agent.in_world]
    for agent in agents:
        yield from agent.facts.items()
    for world in dict.fromkeys(agent.world for agent in agents):
        for fact, value in world.facts.items():
            yield fact, value
            name, _, key = fact.rpartition(".")
            yield from (((tag, key), value) for tag in (world[name].tags if name in world else ()))


@attrs.frozen
class _AllHold:
    """A `when` check that is written as conditions."""

    conditions: Mapping[str, Condition] = attrs.field(hash=False)

    @property
    def facts(self) -> list[str]:
        compared = (each.fact for each in self.conditions.values() if isinstance(each, SameAs))
        return [*self.conditions, *compared]

    def __call__(self, state: State, target: object = None) -> bool:
        return all(_holds(each, state[fact], state) for fact, each in self.conditions.items())


def _holds(condition: Condition, value: object, state: State) -> bool:
    if isinstance(condition, SameAs):
        return are_same(value, state[condition.fact])
    # An absent fact that nothing else mentions has no known kind, and reads as False.
    is_unset = value is False and condition.kind not in (bool, float)
    return condition.holds(None if is_unset else value)
