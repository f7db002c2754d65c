"""An agent's tasks, and the binding of each to the targets that are open to it right now."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from goap.agents.actions.definitions import definitions_of, is_withdrawn
from goap.agents.actions.task import Task, as_task, holding_fact, require_plain_hooks
from goap.agents.actions.task_writers import TaskWriters
from goap.agents.deciding.binder import Binder
from goap.agents.deciding.binding import Binding
from goap.agents.deciding.cooldowns import Cooldowns
from goap.agents.deciding.learning import Learner
from goap.agents.deciding.targets import Targets
from goap.agents.deciding.task_relevance import TaskRelevance
from goap.agents.entity import Entity
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.movement.body import Body
from goap.agents.runtime.events import ANY_FACT, OFFERS, OWN_ACTIONS, Topic
from goap.agents.services import Runtime
from goap.errors import ModelError, did_you_mean
from goap.model import Action, ActionSet, Goal, Point
from goap.model.action_index import Reliance
from goap.model.callbacks import blame
from goap.model.grounding import instantiated
from goap.model.parameters import placeholders
from goap.model.places import AT

_FEW_TASKS = 10  # several goals need nearly all of so few, as in the shop of `benchmarks.frames`
_is_lifted = attrgetter("template")


class TaskSet:
    """`agent.actions`: tasks by name, which can be added, replaced and removed at any time."""

    def __init__(
        self,
        actor: Entity,
        body: Body,
        *,
        known: Callable[[str], Iterable[Entity]],
        knows_all: Callable[[str], bool],
        distance_to: Callable[[Point], float],
        on_change: Callable[[Topic], None],
        experience: Callable[[], object],
    ) -> None:
        self._actor, self._on_change, self._experience = actor, on_change, experience
        self._tasks: dict[str, Task] = {}
        self._schemas: dict[Task, Action | None] = {}  # each one's lifted action, if it has one
        self._make_targets = partial(
            Targets, actor, body, known=known, knows_all=knows_all, distance_to=distance_to
        )
        self.binding = Binding(ActionSet(), {}, {}, [])
        """What the planner was last given."""

    @property
    def actor(self) -> Entity:
        return self._actor

    def attach(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.cooldowns = Cooldowns(runtime.clock, partial(self._on_change, OWN_ACTIONS))
        self.targets = self._make_targets(runtime, self.cooldowns, own_tasks=self)
        self.learner = Learner(self._experience, runtime)

    def add(self, task: Task | type[Task] | Action) -> Task:
        """Add a task, in place of any with the same name."""
        task = as_task(task)
        if (source := definitions_of(task)) is not None:
            task = as_task(source.give_to(self, task))
            if is_withdrawn(task):
                return task
        require_plain_hooks(task)
        self._tasks[task.name] = task
        self._schemas.pop(task, None)
        self._on_change(OWN_ACTIONS)
        return task

    def remove(self, task: Task | Action | str) -> None:
        del self._tasks[self[task if isinstance(task, str) else task.name].name]
        self._on_change(OWN_ACTIONS)

    def forget(self, target: Entity) -> None:
        """Free what was kept for a target that a task's `targets` made up and has done with."""
        self._runtime.grounding.forget(target)

    def __getitem__(self, name: str) -> Task:
        if name not in self._tasks:
            hint = did_you_mean(name, self._tasks)
            raise ModelError(f"agent {self._actor.name!r} has no action {name!r}{hint}")
        return self._tasks[name]

    def __contains__(self, task: object) -> bool:
        return task in self._tasks if isinstance(task, str) else task in self._tasks.values()

    def __iter__(self) -> Iterator[Task]:
        return iter(tuple(self._tasks.values()))

    def __len__(self) -> int:
        return len(self._tasks)

    def has(self, task: Task) -> bool:
        """Whether it is the agent's own, or on offer anywhere."""
        return self._tasks.get(task.name) is task or task in self._runtime.offers.tags_of

    def usable(self) -> list[Task]:
        """Its own tasks, and then those that entities offer."""
        own, offered = self._tasks.values(), self._runtime.offers.tags_of
        return [*{**dict.fromkeys(own), **offered}] if offered else [*own]

    def as_now(self, task: Task, action: Action) -> Action:
        """A ground action with its preconditions and effects as the task now computes them."""
        (now,) = self.learner.grounding()(task, (action.place,))
        if now.template is None:
            return now
        return (
            action
            if now is action.origin or now == action.origin
            else instantiated(now, action.params)
        )

    def bind(
        self,
        beliefs: Beliefs,
        goals: Sequence[Goal] = (),
        width: int = 1,
        one_by_one: Sequence[str] = (),
        *,
        served: int = 0,
    ) -> Binding:
        """Bind every task to its targets, which gives the actions and goals to plan with.

        If only so many of the first goals are to be `served`, the binding may be partial.
        """
        tasks = self.usable()
        if are_new := list(self._schemas) != tasks:
            known = self._schemas
            self._schemas = {t: known[t] if t in known else self._schema_of(t) for t in tasks}
        binder = Binder(
            self.targets,
            self.learner,
            self._runtime,
            beliefs,
            own=self._tasks,
            schemas=self._schemas,
            goals=goals,
            width=width,
            one_by_one=one_by_one,
        )
        if not (served == 1 or (served and len(tasks) > _FEW_TASKS)):
            return binder.whole()
        levels = {need.fact for need in beliefs.needs()}
        may_be_partial = levels.isdisjoint(goals[0].conditions)
        if may_be_partial and (writers := self._writers_for(beliefs, goals, are_new)) is not None:
            claimed = self._runtime.claims.by_fact
            relevance = TaskRelevance(writers, binder.actions_of, beliefs.state, claimed)
            relevant = relevance.tasks_for(goals[:served], levels)
            if relevant and len(relevance.considered) < len(tasks):
                return binder.part(relevant, (*relevance.considered,))
        return binder.whole()

    def _writers_for(
        self, beliefs: Beliefs, goals: Sequence[Goal], tasks_are_new: bool
    ) -> TaskWriters | None:
        """None if there is more to a task's relevance than its tables say, or one is faulty."""
        if self._runtime.offers.tags_of or self.targets.door_facts or any(map(_is_lifted, goals)):
            return None
        try:
            writers = self._runtime.writers.of(tuple(self._schemas))
            if tasks_are_new:
                writers.check_kinds(beliefs.values)
        except Exception:  # binding them all will meet any fault too, and report it
            return None
        return writers if all(map(beliefs.values.__contains__, writers.nullable)) else None

    def adopt(self, binding: Binding) -> None:
        """Actions aimed at what the agent recalls or makes up serve no other, so are let go."""
        old, self.binding = self.binding.actions, binding
        if old is not binding.actions:
            real = self._runtime.entities.by_name
            if any(real.get(name) is not place for name, place in old.lookup.places.items()):
                self._runtime.grounding.forget_set(old)

    def _schema_of(self, task: Task) -> Action | None:
        try:
            has_target = self.targets.group_of(task) is not None
            return self._runtime.grounding.schema(task, has_target=has_target)
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error

    def action_set(self, actions: Sequence[Action]) -> ActionSet:
        return self._runtime.grounding.action_set(actions)

    def topics(self, goal: Goal, *, with_denied: bool = False) -> set[Topic]:
        """The changes that could open a way to `goal`, or a cheaper one.

        With `with_denied`, they include any change to the targets of `denied_for`.
        """
        reliance = self._reliance(goal)
        topics: set[Topic] = {OWN_ACTIONS, OFFERS, *reliance.facts}
        if reliance.on_everything:
            topics.add(ANY_FACT)
        binding, offered = self.binding, self._runtime.offers.tags_of
        for task in self._targeted_tasks(reliance):
            if with_denied and task in binding.denied:
                topics.update(binding.denied[task])
            if binding.outlook is not None and task in binding.lifted:
                continue  # see `NewsWatch`
            for tag in offered.get(task, (task.target,)):
                topics.add(("tag", tag))
        return topics

    def denied_for(self, goal: Goal) -> list[Entity]:
        """The targets that could serve `goal`, were it the agent's turn at them."""
        denied = self.binding.denied
        if not denied:
            return []
        tasks = self._targeted_tasks(self._reliance(goal))
        return [target for task in tasks for target in denied.get(task, ())]

    def _reliance(self, goal: Goal) -> Reliance:
        return self.binding.actions.lookup.reliance(goal.facts + self.targets.door_facts)

    def _targeted_tasks(self, reliance: Reliance) -> Iterator[Task]:
        lifted, offered = self.binding.lifted, self._runtime.offers.tags_of
        considered = self.binding.considered
        for task in self._schemas if considered is None else considered:
            # Which facts a lifted task sets depends on what it is ground over, unless it says.
            if task in lifted and (task.writes is None or any(map(placeholders, task.writes))):
                yield task
            elif task.target is None and task not in lifted and task not in offered:
                continue
            elif reliance.on_everything or may_set(task, reliance.facts, reliance.only_false):
                yield task


def may_set(task: Task, facts: frozenset[str], only_false: Container[str] = ()) -> bool:
    """To keep a thing is no help with a fact that is wanted `only_false`."""
    if task.keeps is not None:
        holding = holding_fact(task.keeps)
        if holding in facts and holding not in only_false:
            return True
    if AT in facts and task.writes is None:
        return True
    for table in (task.effects if task.writes is None else task.writes, task.hopes, task.until):
        if callable(table) or not facts.isdisjoint(table):
            return True
    return False
