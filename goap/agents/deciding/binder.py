"""Binding an agent's tasks to targets, and grounding the lifted ones, for one search."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from goap.agents.actions.grounding import check_claims_without_target
from goap.agents.actions.task import Task, overrides
from goap.agents.deciding.binding import Binding
from goap.agents.deciding.learning import Learner
from goap.agents.deciding.news import Outlook
from goap.agents.deciding.selection import FEW, Mentions, Selection
from goap.agents.deciding.targets import CROWD, Targets
from goap.agents.entity import Entity
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.runtime.entity_index import Group
from goap.agents.services import Runtime
from goap.model import Action, Goal
from goap.model.action import NEAREST
from goap.model.callbacks import blame
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Computed, Copy, unnested
from goap.model.grounding import Grounder, Part, ground_goal, pinned_in
from goap.model.static_facts import StaticFacts
from goap.model.thinning import best_few

BATCH = 6
"""How many unmet entities of a `for_all` one plan sees to. A plain choice."""
_MANY = 24  # ground actions, past which it pays to drop those that can never be taken
_is_lifted, _walks = attrgetter("template"), attrgetter("moves_by_itself")


class Binder:
    """`schemas` has every task, `own` or offered, with its lifted action if it has one.

    `width` multiplies how many of each class of entities are grounded over. The `for_all` goals
    named in `one_by_one` are grounded to see to any one more entity.
    """

    def __init__(
        self,
        targets: Targets,
        learner: Learner,
        runtime: Runtime,
        beliefs: Beliefs,
        *,
        own: dict[str, Task],
        schemas: dict[Task, Action | None],
        goals: Sequence[Goal],
        width: int,
        one_by_one: Container[str],
    ) -> None:
        self._own, self._schemas, self._goals = own, schemas, goals
        self._one_by_one, self._actions_of = one_by_one, learner.grounding()
        self._experience = learner.experience
        self._targets, self._runtime, self._beliefs, self._width = targets, runtime, beliefs, width
        self._crowd = FEW if any(schemas.values()) else CROWD
        self._denied: dict[Task, list[Entity]] = {}
        self._thinned: list[list[Action]] = []
        self._bound: dict[Task, list[Action]] = {}
        self._whole: Binding | None = None

    def actions_of(self, task: Task) -> list[Action] | None:
        """A lifted task is ground with all the rest. None if that takes a selection of entities."""
        if self._schemas[task]:
            whole = self.whole()
            if whole.openings or whole.outlook or whole.standing_for_more:
                return None
        elif task not in self._bound:
            self._bound[task] = self._blaming(task, self._bind_plain)
        return self._bound[task]

    def part(self, relevant: Container[Task], considered: Sequence[Task]) -> Binding:
        """With only the `relevant` tasks, whose `actions_of` have been asked for."""
        actions = [each for task in self._schemas if task in relevant for each in self._bound[task]]
        action_set, goals = self._runtime.grounding.action_set(actions), self._goals
        binding = Binding(action_set, dict(self._own), self._denied, self._thinned, goals, goals)
        binding.considered = considered
        if self._whole is not None:
            binding.lifted = self._whole.lifted
        return binding

    def whole(self) -> Binding:
        if self._whole is None:
            self._whole = self._bind_all()
        return self._whole

    def _bind_all(self) -> Binding:
        own, schemas, goals, known = self._own, self._schemas, self._goals, self._bound
        bound = self._bound = {}  # in the order of the tasks
        lifted: dict[Task, list[Action]] = {}
        pools: dict[Task, list[Entity] | None] = {}
        try:
            for task, schema in schemas.items():
                if (actions := known.get(task)) is None:
                    actions = [] if schema else self._bind_plain(task)
                bound[task] = actions
                if schema or (actions and any(map(_is_lifted, actions))):
                    lifted[task] = [schema] if schema else actions
                if schema and self._targets.group_of(task) is not None:
                    pools[task] = self._targets.pool(task)
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error
        ground = goals
        more: dict[str, Any] = {}
        if any(map(_is_lifted, goals)) or not self._need_only_their_targets(lifted, pools):
            ground, more = self._ground(bound, lifted, schemas, pools, goals)
        elif lifted:
            if with_targets := {task: pool for task in lifted if (pool := pools[task])}:
                static = self._static([*chain(*bound.values()), *chain(*lifted.values())])
                for task, pool in with_targets.items():
                    bound[task] = self._blaming(task, partial(self._for_each, pool, static))
            more = {"lifted": lifted, "chosen": [e for pool in pools.values() for e in pool or ()]}
        offered = {
            (task.name, action.place.name): task
            for task in (schemas if len(schemas) > len(own) else ())
            if own.get(task.name) is not task
            for action in bound[task]
            if action.place is not None
        }
        # Where an entity offers a task of the same name as the agent's own, that one is used.
        for task, actions in bound.items() if offered else ():
            bound[task] = [
                action
                for action in actions
                if not action.place or offered.get((task.name, action.place.name), task) is task
            ]
        action_set = self._runtime.grounding.action_set([*chain(*bound.values())])
        return Binding(
            action_set, dict(own), self._denied, self._thinned, ground, goals, offered, **more
        )

    @staticmethod
    def _blaming(task: Task, work: Callable[[Task], Any]) -> Any:
        try:
            return work(task)
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error

    def _bind_plain(self, task: Task) -> list[Action]:
        is_offered = task in self._runtime.offers.tags_of
        if (group := self._targets.group_of(task) if is_offered else task.target) is None:
            return self._aimed(task, None)
        crowd = self._crowd
        if self._experience is not None and self._experience.has_tried(task.name):
            crowd = sys.maxsize  # its targets may differ in cost, so the nearest are not enough
        if not (targets := self._targets.worth_binding(task, group, crowd)):
            return []
        bound = self._aimed(task, targets)
        if len(bound) <= 1 or len(bound) <= (task.nearest or math.inf):
            return bound
        if (room_of := self._targets.by_room()) is None:
            return self._best_few(task, bound)
        by_room: dict[object, list[Action]] = {}
        for action in bound:
            by_room.setdefault(action.place and room_of(action.place.position), []).append(action)
        return [action for alike in by_room.values() for action in self._best_few(task, alike)]

    def _best_few(self, task: Task, bound: list[Action]) -> list[Action]:
        seconds_to = partial(self._targets.seconds_to, task)
        least = self._targets.least_seconds_to if len(bound) > FEW else None
        bound, groups = best_few(bound, seconds_to, self._beliefs.state, least)
        self._thinned += (group for group in groups if group[0].template is None)
        return bound

    def _aimed(self, task: Task, targets: Iterable[Entity] | None) -> list[Action]:
        cooldowns, claims = self._targets.cooldowns, task.reserves or task.keeps is not None
        if targets is None:
            bound = self._actions_of(task, (None,))
            if claims:
                check_claims_without_target(task, bound[0])
            return [] if task in cooldowns.by_task and cooldowns.bars(task, ()) else bound
        if task in cooldowns.by_task:
            targets = [target for target in targets if not cooldowns.bars(task, (target,))]
        if claims:
            return self._actions_of(task, [each for each in targets if self._is_open(task, each)])
        actor = self._targets.actor
        return self._actions_of(task, [e for e in targets if e is not actor and not e.removed])

    def _is_open(self, task: Task, entity: Entity) -> bool:
        if entity is self._targets.actor or entity.removed:
            return False
        if self._targets.is_open(task, entity):
            return True
        self._denied.setdefault(task, []).append(entity)
        return False

    # Lifted tasks and goals

    @staticmethod
    def _need_only_their_targets(
        lifted: dict[Task, list[Action]], pools: dict[Task, list[Entity] | None]
    ) -> bool:
        """Whether each names a few things of its own, so that there is nothing to select."""
        for task, (schema, *_) in lifted.items():
            pool = pools.get(task)
            if pool is None or len(pool) > FEW or schema.params or any(map(_walks, pool)):
                return False
        return True

    def _for_each(self, pool: list[Entity], static: StaticFacts, task: Task) -> list[Action]:
        instance = self._runtime.grounding.instance
        return [instance(a, {}, pinned_in(a, {}, static)) for a in self._aimed(task, pool)]

    def _ground(
        self,
        bound: dict[Task, list[Action]],
        lifted: dict[Task, list[Action]],
        schemas: dict[Task, Action | None],
        pools: dict[Task, list[Entity] | None],
        goals: Sequence[Goal],
    ) -> tuple[list[Goal], dict[str, Any]]:
        targets = self._targets
        all_lifted = lifted
        lifted = {task: each for task, each in lifted.items() if pools.get(task) != []}
        mentions, selection = self._select(lifted, pools, goals)
        for task in lifted:
            if schemas[task]:
                aims = self._aims(task, selection, pools[task]) if task in pools else None
                bound[task] = self._blaming(task, partial(self._aimed, targets=aims))
        everything = [action for actions in bound.values() for action in actions]
        grounder = Grounder(self._static(everything), partial(_others, selection, targets.actor))
        for task in lifted:
            bound[task] = self._blaming(task, partial(self._instances, grounder, bound[task]))
        static = self._static([action for actions in bound.values() for action in actions])
        if sum(len(bound[task]) for task in lifted) > _MANY:
            for task in lifted:
                bound[task] = [
                    action for action in bound[task] if _may_hold(action.pre.items(), static)
                ]
            static = self._static([action for actions in bound.values() for action in actions])
        grounder = Grounder(static, selection.nearest_first)
        groups = {g for t, each in all_lifted.items() for g in self._groups(t, each)}
        groups.update(tag for goal in goals for tag in (goal.for_any | goal.for_all).values())
        openings = [(kind, group) for group in groups for kind in ("facts", "tag")]
        outlook = None
        has_pools = selection.used_a_pool or any(pool is not None for pool in pools.values())
        if not has_pools and not selection.mentions.whole and all(map(_is_told_by_facts, lifted)):
            ground = [action for actions in bound.values() for action in actions]
            params = {tag for each in lifted.values() for tag in each[0].params.values()}
            denied = (entity for task in lifted for entity in self._denied.get(task, ()))
            outlook, openings = Outlook(selection, self._runtime, ground, params, denied), []
        return [self._ground_goal(goal, grounder) for goal in goals], {
            "lifted": all_lifted,
            "chosen": tuple(selection.chosen.values()),
            "standing_for_more": frozenset(selection.standing_for_more),
            "openings": frozenset([*openings, *mentions.facts]),
            "outlook": outlook,
        }

    def _groups(self, task: Task, actions: list[Action]) -> Iterator[Group]:
        if (group := self._targets.group_of(task)) is not None:
            yield group
        yield from actions[0].params.values()

    def _select(
        self,
        lifted: dict[Task, list[Action]],
        pools: dict[Task, list[Entity] | None],
        goals: Sequence[Goal],
    ) -> tuple[Mentions, Selection]:
        targets, mentions = self._targets, Mentions()
        counts: dict[Group, float] = {}
        for task, actions in lifted.items():
            for action in {(a.pre, *a.effects, *a.effect_conditions): a for a in actions}.values():
                mentions.add_action(action, targets.group_of(task))
            for tag in actions[0].params.values():
                counts[tag] = max(counts.get(tag, 0), task.nearest or math.inf)
        for goal in goals:
            mentions.add_goal(goal)
            for tag in (goal.for_any | goal.for_all).values():
                counts.setdefault(tag, NEAREST)
        selection = targets.selection(mentions, self._beliefs.values)
        for task, pool in pools.items():
            count, group = task.nearest or math.inf, targets.group_of(task)
            if pool is None:
                counts[group] = max(counts.get(group, 0), count)
            elif pool:
                selection.choose(group, count * self._width, pool)
        for group, count in counts.items():
            selection.choose(group, count * self._width, targets.known_of(group))
        selection.choose_the_named(targets.is_known)
        return mentions, selection

    def _aims(self, task: Task, selection: Selection, pool: list[Entity] | None) -> list[Entity]:
        if pool is not None and overrides(task, "targets"):
            return [target for target in pool if target.name in selection.chosen]
        return selection.of(self._targets.group_of(task))

    def _static(self, actions: list[Action]) -> StaticFacts:
        beliefs = self._beliefs
        drifting = {*beliefs.bounds, *(need.fact for need in beliefs.needs())}
        return StaticFacts(actions, beliefs.values, drifting)

    def _instances(self, grounder: Grounder, aimed: list[Action], task: Task) -> list[Action]:
        instances, cooldowns = [], self._targets.cooldowns
        for action in aimed:
            if action.template is None:
                instances.append(action)
                continue
            for binding, pinned in grounder.bindings(action):
                params: Any = binding.values()
                if not task.reserves or all(self._is_open(task, entity) for entity in params):
                    instance = self._runtime.grounding.instance(action, binding, pinned)
                    if not cooldowns.bars(task, instance.entities):
                        instances.append(instance)
        return instances

    def _ground_goal(self, goal: Goal, grounder: Grounder) -> Goal:
        if goal.template is None or not (goal.for_all or (goal.for_any and goal.repeat)):
            return grounder.goal(goal)
        static, alternatives = grounder.static, []
        unmet: list[list[Part]] = []
        for parts in grounder.goal_parts(goal, prune=False):
            if left := [part for part in parts if not static.all_hold_now(part)]:
                unmet.append(left)
                # It does what it can: another agent may well be seeing to the rest.
                hopeful = [part for part in left if _may_hold(part, static)]
                kept = [part for part in parts if part not in left]
                is_split = goal.name in self._one_by_one
                batches = [[part] for part in hopeful] if is_split else [hopeful[:BATCH]]
                for batch in filter(None, batches):
                    alternatives += grounder.conjoined([*batch, *kept], goal)
        if not alternatives and unmet:
            alternatives = grounder.conjoined(unmet[0][:1], goal)  # for its cause to be told
        return ground_goal(goal, alternatives)


def _others(selection: Selection, actor: Entity, tag: str) -> list[Entity]:
    return [entity for entity in selection.of(tag) if entity is not actor]


def _is_told_by_facts(task: Task) -> bool:
    """Whether it has no function, which might read anything about an entity."""
    tables = task.pre, task.effects, task.hopes, task.until
    if any(map(callable, (*tables, task.cost, task.duration, task.when, task.chance))):
        return False
    effects: Any = task.effects
    return all(
        isinstance(e.function, Copy) for _, e in unnested(effects) if isinstance(e, Computed)
    )


def _may_hold(conditions: Iterable[tuple[str, Condition]], static: StaticFacts) -> bool:
    return all(isinstance(c, SameAs) or static.may_hold(f, c) for f, c in conditions)
