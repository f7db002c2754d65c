"""What must hold between the values of a save, beyond each one's shape."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from goap.agents.entity import Entity
from goap.agents.knowledge.memory import Recollection
from goap.agents.saving.reader import Reader
from goap.agents.saving.shapes import Unfit, Values
from goap.agents.saving.values import LACKING
from goap.errors import ModelError
from goap.model import Need
from goap.model.bounds import as_bounds
from goap.model.values import Kinds, kind_of


def require(holds: object, cause: str, *path: str | int) -> None:
    if not holds:
        raise Unfit(cause, *path)


def require_distinct(items: Iterable[Any], *path: str | int) -> None:
    seen = set()
    for index, item in enumerate(items):
        require(item not in seen, f"{getattr(item, 'name', item)!r} is there twice", *path, index)
        seen.add(item)


def check(world: Values, reader: Reader) -> None:
    for key in reader.streams_in_use:
        require(key in world["streams"], f"the stream {key[0]!r} is missing", "streams")
    require_distinct((each["entity"] for each in world["reservations"]), "reservations")
    shared = dict(world["facts"])
    for entity in (each for each in world["entities"] if each["agent"] is None):
        shared.update((f"{entity['name']}.{key}", v) for key, v in entity["facts"].items())
    for index, entity in enumerate(world["entities"]):
        if entity["agent"] is not None:
            try:
                _check_agent(entity, shared, reader)
            except Unfit as unfit:
                unfit.within("entities", index)
                raise


def _check_agent(entity: Values, shared: Values, reader: Reader) -> None:
    agent, itself = entity["agent"], reader.entities[entity["name"]]
    for fact in entity["facts"]:
        require(fact not in shared, "the world has this fact too", "facts", fact)
    _check_kinds(entity, shared)
    for slot in agent["inventory"]["reserved"]:
        thing = agent["inventory"]["things"].get(slot)
        is_fit = isinstance(thing, Entity) or thing is LACKING
        require(is_fit, f"there is no entity to reserve in {slot!r}", "agent", "inventory")
    for index, known in enumerate(agent["memory"]["known"]):
        is_own = isinstance(known, Recollection) and known.owner is itself
        require(is_own, "it is not a recollection of its own", "agent", "memory", "known", index)
        is_alike = known.name == known.subject.name
        require(is_alike, "its name is not its subject's", "agent", "memory", "known", index)
    body, plan, step = agent["body"], agent["plan"], agent["step"]
    route = body["route"]
    has_walk = body["walk"] or not (route or body["sets_off_again"] or body["is_waiting"])
    require(has_walk, "it is under way, but has no walk", "agent", "body")
    if route is not None:
        is_fit = len(route["factors"]) in (0, len(route["points"]) - 1) or len(route["points"]) == 1
        require(is_fit, "its points and factors do not go together", "agent", "body", "route")
    if plan is not None:
        most = len(plan["steps"]) - (step is not None)
        require(plan["done"] <= most, "the plan has too few steps", "agent", "plan", "done")
        is_aimed = plan["aim"] is not None or plan["goal"].template is None
        require(
            is_aimed or reader.is_changed(plan["goal"]), "it is missing", "agent", "plan", "aim"
        )
    if step is not None:
        require(plan and not plan["is_cut_short"], "there is no plan for it", "agent", "step")
        is_periodic = step["timing"]["update_period"] < math.inf
        is_timed = is_periodic or step["timing"]["next_update"] == math.inf
        require(is_timed, "an update is due, but has no period", "agent", "step", "timing")
        is_chase = step["planned"]["action"]["target"] is not None
        require(is_chase or not step["is_being_given_up"], "it has no target", "agent", "step")
        has_both = step["approach"]["destination"] or not step["approach"]["arrival"]
        require(has_both, "it has arrived, but nowhere", "agent", "step", "approach")
    thinking = agent["thinking"]
    is_asked = thinking["decision"] or not thinking["search"] or thinking["search"]["is_improving"]
    require(is_asked, "a search has no decision", "agent", "thinking")


def _check_kinds(entity: Values, shared: Values) -> None:
    """A fact of the wrong kind would stop the agent at its next plan."""
    agent, kinds = entity["agent"], Kinds()
    try:
        for fact in (*(Need(*need).fact for need in agent["needs"]), *as_bounds(agent["bounds"])):
            kinds.note(fact, float, "its needs or bounds")
        for goal in (*agent["goals"], *(goal for goal, _ in agent["pushed_goals"])):
            goal.note_kinds(kinds)
    except ModelError as error:
        raise Unfit(str(error), "agent") from None
    for action in agent["thinking"]["binding"]["actions"]:
        for fact, entry in (*action["pre"].items(), *action["effects"].items()):
            if entry is not None and kinds.of(fact) in (None, type(None)):
                kinds.uses[fact] = entry.kind, f"action {action['task'].name!r}"
    for fact in kinds.uses:
        facts = entity["facts"] if fact in entity["facts"] else shared
        try:
            if fact in facts:
                kinds.check(fact, kind_of(facts[fact]), "the save")
            for before in agent["facts_before_goals"].values():
                if before.get(fact) is not None:
                    kinds.check(fact, kind_of(before[fact]), "facts_before_goals")
        except ModelError as error:
            raise Unfit(str(error), "facts") from None
