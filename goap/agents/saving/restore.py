"""`World.restore`: checking all of a save, and only then putting it in place of the world's state.

The save is read twice. The first reading only checks it. The second follows the coming and going of
entities, whose hooks may give the world tasks and timers that the save names. If the game's code
raises meanwhile, as a setter may for a damaged value, the world is put back from its own save.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any, TypeAlias

from goap.agents.agent import Agent
from goap.agents.deciding.step_runner import Phase
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import Experience
from goap.agents.runtime.level import Level
from goap.agents.runtime.streams import seeded
from goap.agents.runtime.trace import Trace
from goap.agents.saving import restore_services as services
from goap.agents.saving.attributes import containers_in, set_attributes
from goap.agents.saving.checks import check, require, require_distinct
from goap.agents.saving.enums import Enums
from goap.agents.saving.format import FORMAT, OUTLINE
from goap.agents.saving.parts import parts_of
from goap.agents.saving.reader import Reader
from goap.agents.saving.restore_agent import RestoredAgent
from goap.agents.saving.restore_entity import restore_entity, restore_facts, with_gains
from goap.agents.saving.save import write
from goap.agents.saving.shapes import Number, Record, Unfit, Values
from goap.agents.saving.values import EXPERIENCE
from goap.agents.saving.writer import Writer
from goap.agents.world import World
from goap.errors import InputError, ModelError
from goap.model.callbacks import blame

Spawn: TypeAlias = Callable[[str, tuple[str, ...]], Entity | None]
_Found: TypeAlias = dict[str | int, Entity]
"""The world's entities, by their names in the save or their rows among the absent."""

_HEADER = Record(format=Number(1, whole=True))


def restore(world: World, data: Any, spawn: Spawn | None) -> list[str]:
    runtime = world._runtime
    if runtime.clock._running or runtime.events.actor is not None:
        raise ModelError("a save cannot be restored from inside an update or a hook")
    level = runtime.level or runtime.level_so_far()
    try:
        outline = _read_outline(data, world)
        found = _match(outline, world, level)
        reader = Reader(world, level, data, outline, found)
        check(reader.read(), reader)
    except Unfit as unfit:
        raise InputError(unfit.cause, place=unfit.place or "the save") from None
    except RecursionError:
        raise InputError("it is nested too deeply", place="the save") from None
    runtime.level, backup = level, None
    with suppress(ModelError):  # it has something that a save cannot hold
        backup = write(world, writer := Writer(world, level))
        present = writer.entities()
    try:
        with _untraced(world):
            _spawn_the_rest(outline, found, spawn)
            reader, agents = _replace_state(world, data, outline, found, reader.enums)
    except Exception:
        if backup is not None:
            with _untraced(world):
                _, agents = _replace_state(
                    world, backup, _read_outline(backup, world), present, reader.enums
                )
            _go_on(agents, to_tell=())
        raise
    _go_on(agents, to_tell=(*world.entities, *runtime.kept.values(), world))
    return [*reader.notes]


def _go_on(agents: list[RestoredAgent], to_tell: tuple[object, ...]) -> None:
    for agent in agents:
        agent.go_on()
    for thing in to_tell:
        _call_on_restored(thing)
    for agent in agents:
        agent.end_step_if_stranded()


@contextmanager
def _untraced(world: World) -> Iterator[None]:
    trace, world.trace = world.trace, Trace(tail=0)
    try:
        yield
    finally:
        world.trace = trace


def _replace_state(
    world: World, data: Any, outline: Values, found: _Found, enums: Enums
) -> tuple[Reader, list[RestoredAgent]]:
    level = world._runtime.close_level()
    gained = _gained(outline, world, level)
    saved = [found[each["name"]] for each in outline["entities"] if each["name"] in found]
    _replace_entities(world, outline, [*saved, *gained])
    reader = Reader(world, level, data, outline, found)
    reader.enums = enums  # so that what the first reading found, this one finds
    return reader, _put(world, reader.read(), reader, gained)


def _read_outline(data: Any, world: World) -> Values:
    if (number := _HEADER.read(data, None)["format"]) > FORMAT:
        cause = f"this is format {number}, which is newer than the {FORMAT} that this version reads"
        raise Unfit(cause, "format")
    outline: Values = OUTLINE.read(data, None)
    require_distinct((each["name"] for each in outline["entities"]), "entities")
    saved, own = outline["dimensions"], world._runtime.dimensions.count
    cause = f"the save's points have {saved} numbers, but the world's have {own}"
    require(not own or (saved or own) == own, cause, "dimensions")
    return outline


def _match(outline: Values, world: World, level: Level) -> _Found:
    found: _Found = {}
    present = world._runtime.entities.by_name
    for each in outline["entities"]:
        name = each["name"]
        if (entity := present.get(name, level.entities.get(name))) is not None:
            found[name] = entity
    in_save = {each["name"] for each in outline["entities"]}
    for number, each in enumerate(outline["absent"]):
        name = each["name"]
        entity = level.entities.get(name, present.get(name))
        if entity is not None and each["was_removed"] and name not in in_save:
            found[number] = entity
            in_save.add(name)
    return found


def _spawn_the_rest(outline: Values, found: _Found, spawn: Spawn | None) -> None:
    wanted: dict[str | int, Values] = {each["name"]: each for each in outline["entities"]}
    names = {*wanted, *(entity.name for entity in found.values())}
    for number, each in enumerate(outline["absent"]):
        if each["was_removed"] and each["kept_as"] is None and each["name"] not in names:
            wanted[number] = each
            names.add(each["name"])
    for key, each in wanted.items():
        if key not in found and spawn is not None:
            name = each["name"]
            try:
                entity = spawn(name, tuple(each["tags"]))
            except Exception as error:
                raise blame(error, f"spawn, for {name!r}") from error
            if entity is None:
                continue
            if not isinstance(entity, Entity) or entity.name != name:
                raise ModelError(
                    f"spawn must give an entity named {name!r} or None, not {entity!r}"
                )
            found[key] = entity


def _gained(outline: Values, world: World, level: Level) -> list[Entity]:
    """Those of the level that the saved game never had."""
    known = {*(each["name"] for each in outline["entities"]), *outline["removed_entities"]}
    return [entity for name, entity in level.entities.items() if name not in known]


def _replace_entities(world: World, outline: Values, wanted: list[Entity]) -> None:
    """Have these in the world, and no others. Steps end with no word to their hooks."""
    for agent in world.agents:
        controller = parts_of(agent).controller
        if controller.step is not None:
            controller.step.phase = Phase.OVER
        controller.step = controller.plan = None
    staying = set(wanted)
    for entity in world.entities:
        if entity not in staying and entity in world:
            world.remove(entity)
    for entity in wanted:
        if entity not in world:
            if entity.name in world:  # a hook has added one
                world.remove(world[entity.name])
            world.add(entity)
    for entity in world.entities:
        if entity not in staying and entity in world:
            world.remove(entity)
    runtime = world._runtime
    runtime.entities.by_name.clear()
    runtime.entities.by_name.update((entity.name, entity) for entity in wanted)
    if outline["dimensions"]:
        runtime.dimensions.require("a point in the save", (0,) * outline["dimensions"])


def _put(world: World, values: Values, reader: Reader, gained: list[Entity]) -> list[RestoredAgent]:
    runtime, level = world._runtime, reader.level
    states = {reader.entities[each["name"]]: each for each in values["entities"]}
    for entity in [entity for entity in states if entity not in world]:
        reader.note(f"{entity.name!r} is not in the level, and was not spawned")
        del states[entity]
    is_changed = bool(gained) or len(states) < len(values["entities"])

    # The game's attributes come first, as their setters may disturb the runtime.
    services.set_time(runtime.clock, values)
    world.seed, containers = values["seed"], containers_in(level)
    for owner, thing, attributes in (
        ("the world", world, values["attributes"]),
        *((f"kept {name!r}", runtime.kept.get(name), a) for name, a in values["kept"].items()),
        *(
            (e.label_in_errors, e, each["attributes"])
            for e, each in (*states.items(), *reader.absent)
        ),
    ):
        try:
            set_attributes(thing, attributes, containers)
        except Exception as error:
            cause = f"the game refused an attribute: {type(error).__name__}: {error}"
            raise InputError(cause, place=owner) from error
    for entity, state in reader.absent:
        entity.removed = state["was_removed"]
        if entity.removed:
            entity._world, entity._world_runtime = world, runtime
        restore_entity(entity, state, state["facts"])

    services.clear(runtime)
    facts = with_gains(values["facts"], level.facts, values["deleted_facts"])
    restore_facts(world, facts, states, reader)
    services.restore_indexes(runtime, values, states, reader)
    agents = {
        entity: RestoredAgent(entity, state["agent"], reader, is_changed=is_changed)
        for entity, state in states.items()
        if isinstance(entity, Agent) and state["agent"] is not None
    }
    services.restore_reservations(runtime, values, agents, reader)
    for agent in agents.values():
        agent.restore_decisions()
    runtime._phase = values["next_phase"]
    services.restore_throttle(runtime, values["throttle"], agents)
    services.restore_budget(runtime, values["budget"], agents)
    runtime._routes.clear()
    if values["routes"] is not None:
        from goap.agents.saving.restore_routes import restore_routes  # it loads the grid

        restore_routes(world, values["routes"], agents)
    services.restore_listeners(runtime, values, agents)
    services.restore_timers(runtime, values, agents, reader)
    _restore_random_streams(world, values, reader)

    for newcomer in world.agents:
        if newcomer not in agents:
            newcomer.inventory._reserved.clear()
            newcomer._Agent__needs_timer = None
            newcomer.attach_to_runtime(world, runtime)  # again, now that its timers will last
    return [*agents.values()]


def _restore_random_streams(world: World, values: Values, reader: Reader) -> None:
    """Last, as the game's functions that have been called meanwhile may have drawn numbers."""
    streams, kept = world._runtime.streams, world._runtime.kept
    world.random.setstate(values["random"])
    for key, stream in streams.live.items():
        stream.setstate(seeded(world.seed, key[0]).getstate())
    held = {*streams.live} - streams.unclaimed.keys() | reader.streams_in_use
    streams.unclaimed = {}
    for key, state in values["streams"].items():
        stream = streams.live[key] = reader.streams.get(key) or Random(0)
        stream.setstate(state)
        if key not in held:
            streams.unclaimed[key] = stream
    for name, state in values["kept_randoms"].items():
        if isinstance(kept.get(name), Random):
            kept[name].setstate(state)
    for name, state in values["kept_experiences"].items():
        if isinstance(kept.get(name), Experience):
            EXPERIENCE.put(kept[name], state)


def _call_on_restored(thing: object) -> None:
    if not isinstance(thing, type) and callable(hook := getattr(thing, "on_restored", None)):
        try:
            hook()
        except Exception as error:
            raise blame(error, f"{thing!r}, on_restored") from error
