"""A served game as text: the world's own save, with what the client added and was told to do."""

import json
from typing import Any

import attrs

from goap.agents import Entity
from goap.errors import GoapError, InputError
from goap.files.document import check_format
from goap.files.syntax import parse_json
from goap.files.validation import ValidationError, under, unexpected
from goap.serve.game import Game
from goap.serve.messages import Addition, Frame, SavedOrder, read
from goap.serve.rpc import MAX_BYTES
from goap.text import MEGABYTE

FORMAT = 1
_ENVELOPE = 1024  # bytes left for the rest of the message that brings a save back


@attrs.frozen
class Save:
    format: int
    added: list[Addition]
    orders: list[SavedOrder]
    world: Any


def save(game: Game) -> str:
    added = [
        attrs.evolve(each, position=game.world[each.name].position) for each in game.added.values()
    ]
    data = attrs.asdict(Save(FORMAT, added, game.orders.still_open(), None))
    text = json.dumps(data | {"world": game.world.save()}, allow_nan=False, separators=(",", ":"))
    if len(json.dumps(text)) > MAX_BYTES - _ENVELOPE:
        limit = f"{MAX_BYTES // MEGABYTE} MB"
        raise GoapError(f"the save could not be restored, as it is over the limit of {limit}")
    return text


def restore(game: Game, given: object) -> list[str]:
    """Onto a game with no entities, which is spoilt if this fails. Gives what did not fit."""
    saved = _read(given)
    game.apply(Frame(add=[_fitted(each, game) for each in saved.added]))
    game.orders.to_resume = [
        (game.world[order.agent], order)
        for order in saved.orders
        if order.agent in game.added and game.added[order.agent].agent
    ]
    misfits = under("world", lambda: game.world.restore(saved.world, spawn=_departed))
    if game.added.keys() != {entity.name for entity in game.world.entities}:
        raise ValidationError("these are not the entities of its world", "added")
    return misfits


def _read(given: object) -> Save:
    try:
        data = parse_json(given) if isinstance(given, str) else given
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    if not isinstance(data, dict):
        raise unexpected(data, "what the method save gave")
    under("format", check_format, data.get("format", FORMAT))
    return read(Save, data, "world")


def _fitted(entity: Addition, game: Game) -> Addition:
    """Without the actions and goals that the domain has lost."""
    domain = game.domain
    actions = entity.actions and [name for name in entity.actions if domain.actions.get(name)]
    goals = entity.goals and [name for name in entity.goals if domain.goals.get(name)]
    return attrs.evolve(entity, actions=actions, goals=goals)


def _departed(name: str, tags: Any) -> Entity:
    """One that was removed, but is still remembered."""
    return Entity(name, tags=tags)
