"""The actions and goals that one search is given, and how they came from an agent's tasks."""

from collections.abc import Mapping, Sequence

import attrs

from goap.agents.actions.task import Task
from goap.agents.deciding.news import Outlook
from goap.agents.entity import Entity
from goap.agents.runtime.events import Topic
from goap.model import Action, ActionSet, Goal, Step


@attrs.define(eq=False)
class Binding:
    """An agent's tasks and goals as they were bound for one search."""

    actions: ActionSet
    tasks: dict[str, Task]
    denied: dict[Task, list[Entity]]
    """The entities that were left out because others had reserved them, or were next in turn."""
    thinned: list[list[Action]]
    """The groups of interchangeable actions of which only the best few were given."""
    goals: Sequence[Goal] = ()
    """Ground."""
    asked: Sequence[Goal] = ()
    """The same goals, as they were given."""
    offered: dict[tuple[str, str], Task] = attrs.Factory(dict)
    """The tasks that entities offer, by their name and the entity's."""
    lifted: Mapping[Task, Sequence[Action]] = attrs.Factory(dict)
    """Each lifted task as an action, or as one for each target if its tables are functions."""
    chosen: Sequence[Entity] = ()
    """The entities that were grounded over."""
    standing_for_more: frozenset[str] = frozenset()
    """The names of the entities that stand for others of their class."""
    openings: frozenset[Topic] = frozenset()
    """The changes that could bring a pruned or unchosen binding into play."""
    outlook: Outlook | None = None
    """None if there is more to the lifted tasks' entities than their facts and places."""

    considered: Sequence[Task] | None = None
    """If it is partial, the only tasks that were bound."""

    @property
    def is_partial(self) -> bool:
        """Whether it has only the actions that could serve its goals, were there no needs."""
        return self.considered is not None

    def task_of(self, step: Step) -> Task:
        name, target = step.action.name, step.action.place
        offered = self.offered and target and self.offered.get((name, target.name))
        return offered or self.tasks[name]
