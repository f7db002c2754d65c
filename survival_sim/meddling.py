"""What someone watching can drop into a survival world."""

import math
from itertools import count
from typing import Any

from goap import Agent, Entity, ModelError
from goap.agents import Deed, Meddler
from goap.grid import Cell, centre
from survival_sim.config.combat import COVER
from survival_sim.config.kinds import Kind
from survival_sim.config.scenario import MAX_CREATURES, MAX_OBJECTS, PredatorSpec
from survival_sim.config.terrain import LEGEND
from survival_sim.land.resources import ResourceNode
from survival_sim.simulation import Survival

_CLEARANCE = 0.2  # cells between a creature and a new wall
_REACTION = 1 / 60  # seconds: a walker finds its new route on the next tick


def meddle(sim: Survival, /, what: str, **details: Any) -> str:
    """Record and make a change, and say what was done.

    Raises `ModelError`, having changed and recorded nothing, if it cannot be done.

    `food` is one more of the best, a `predator` roams about its cell, and a `wall` needs clear
    ground.
    """
    return Meddler(food=_food, predator=_predator, wall=_wall).apply(sim, what, details)


def _food(sim: Survival, *, at: object) -> Deed:
    cell = _open_cell(sim, at)
    foods = {name: kind for name, kind in sim.kinds.items() if kind.kind == "food"}
    if not foods:
        raise ModelError("this scenario has no kind of food")
    if len(sim.resources) >= MAX_OBJECTS:
        raise ModelError(f"there can be at most {MAX_OBJECTS:,} objects")
    for other in (*sim.resources, *sim.objects):
        if _gap(other, cell) == 0:
            raise ModelError(f"{other.name} is in the way")
    best = max(foods, key=lambda name: _quality(foods[name]))

    def deed() -> str:
        resource = ResourceNode(_new_name(sim, best), centre(cell), best, foods[best])
        sim.resources += (sim.world.add(resource),)
        return f"Dropped {resource.name}"

    return deed


def _quality(food: Kind) -> tuple[bool, bool, float]:
    """Harmless, ready to eat and filling, in that order."""
    return not food.harms.health, food.cooked is None, food.relief("hunger")


def _predator(sim: Survival, *, at: object) -> Deed:
    cell = _open_cell(sim, at)
    if len(sim.predators) >= MAX_CREATURES:
        raise ModelError(f"there can be at most {MAX_CREATURES:,} predators")
    spec = PredatorSpec(name=_new_name(sim, "predator"), position=cell)

    def deed() -> str:
        sim.predators += (sim.combat.spawn_predator(spec),)
        return f"Let {spec.name} loose"

    return deed


def _wall(sim: Survival, *, at: object) -> Deed:
    cell = _open_cell(sim, at)
    spots = [spot for spot in sim.world.tagged(COVER) if _gap(spot, cell) == 0]
    for other in sim.world.entities:
        room = _CLEARANCE + other.speed * _REACTION if isinstance(other, Agent) else 0
        if _gap(other, cell) <= room and other not in spots:
            raise ModelError(f"{other.name} is in the way")

    def deed() -> str:
        sim.terrain.build_wall(cell)
        for spot in spots:
            sim.world.remove(spot)
        _give_up_places_cut_off(sim)
        sim.world.ground_changed(at=centre(cell))
        return f"Built a wall at {cell[0]},{cell[1]}"

    return deed


def _give_up_places_cut_off(sim: Survival) -> None:
    for survivor in sim.survivors:
        lookout = survivor.explorer.lookout if survivor.alive else None
        if lookout is not None and not survivor.can_reach(lookout.position):
            survivor.choose_lookout()
    for predator in sim.predators:
        if predator.alive and not sim.navigator.walkways.connects(predator.position, predator.home):
            predator.home = centre(sim.terrain.walking.open_cells_at(predator.position)[0])


def _open_cell(sim: Survival, at: object) -> Cell:
    terrain = sim.terrain
    x, y = Meddler.cell(at, terrain.width, terrain.height)
    if terrain.walking.is_blocked(x, y):
        raise ModelError(f"that needs grass or sand, not {LEGEND[terrain.rows[y][x]]}")
    return x, y


def _gap(entity: Entity, cell: Cell) -> float:
    """The distance from the entity to the nearest point of the cell."""
    (x, y), (middle_x, middle_y) = entity.position, centre(cell)
    return math.hypot(max(0, abs(x - middle_x) - 0.5), max(0, abs(y - middle_y) - 0.5))


def _new_name(sim: Survival, stem: str) -> str:
    """One that nothing has or has had: the trace and the report still name the dead."""
    dead = {each.name for each in (*sim.survivors, *sim.predators) if not each.in_world}
    names = (f"{stem} {number}" for number in count(1))
    return next(name for name in names if name not in sim.world and name not in dead)
