"""Food, drink, shelters and fires, and the selected survivor's memory of them and of dangers."""

import math
from itertools import chain

from goap import Agent
from goap.agents import Recollection
from goap.view import Pen, Picture, lighter
from survival_sim.body.survivor import Survivor
from survival_sim.land.resources import ResourceNode
from survival_sim.simulation import Survival
from survival_sim.view import symbols
from survival_sim.view.creatures import Creatures, is_far, is_remote
from survival_sim.view.palette import INK, RED, STALE, WHITE
from survival_sim.view.props import prop_of

_MOST_PIPS = 6
_STRAYED = 1.5  # cells from where it was last seen, at which a memory of a creature is stale


class Places:
    def __init__(self, sim: Survival, size: float) -> None:
        self._sim, self._size = sim, size
        self.pictures: dict[str, Picture] = {}
        for resource in sim.resources:
            self._picture_of(resource)
        self._known = symbols.brackets(WHITE).scaled(0.95 * size)
        self._danger = symbols.brackets(lighter(RED, 0.25)).scaled(1.1 * size)
        self._cover = symbols.shield().scaled(0.5 * size)
        self.stale = symbols.badge("?", STALE).scaled(0.9 * size)

    def draw(self, pen: Pen) -> None:
        if is_remote(pen, self._size):
            return
        reach = 2 * self._size
        resources = (t for t in self._sim.resources if pen.shows(t.position, reach) and t.in_world)
        for resource in sorted(resources, key=lambda resource: resource.position[1]):
            self._draw_resource(pen, resource)

    def _picture_of(self, resource: ResourceNode) -> Picture:
        name = resource.kind_name
        if name not in self.pictures:
            self.pictures[name] = prop_of(name, resource.kind).scaled(self._size)
        return self.pictures[name]

    def draw_memory(self, pen: Pen, survivor: Survivor, creatures: Creatures) -> None:
        """Drawn over the fog, so that what is remembered stands out."""
        for memory in chain.from_iterable(survivor.memory.values()):
            subject, (x, y) = memory.subject, memory.position
            if isinstance(subject, ResourceNode):
                self._draw_resource(pen, subject)
                pen.picture(self._known, (x, y))
            elif not isinstance(subject, Agent):
                pen.picture(self._cover, (x, y), opacity=0.85)
            elif memory.in_sight and subject.in_world:
                pen.disc(creatures.spot(subject), 1.1 * self._size, RED, outline=0.12 * self._size)
            else:
                pen.picture(creatures.portrait(subject), (x, y), opacity=0.45)
                pen.picture(self._danger, (x, y))
            if is_stale(memory):
                pen.picture(self.stale, (x + self._size, y - self._size))

    def _draw_resource(self, pen: Pen, resource: ResourceNode) -> None:
        (x, y), size, full = resource.position, self._size, resource.kind.portions
        pen.picture(self._picture_of(resource), (x, y), opacity=0.35 if resource.is_spent else 1)
        if full is None or resource.portions is None or is_far(pen, size):
            return
        pips = min(full, _MOST_PIPS)
        for index in range(pips):
            at = x + 0.3 * size * (index - (pips - 1) / 2), y + 0.85 * size
            pen.disc(at, 0.15 * size, INK)
            if index < pips * resource.portions / full:
                pen.disc(at, 0.1 * size, WHITE)


def is_stale(memory: Recollection) -> bool:
    """Whether the world has changed, unseen, from what is remembered."""
    subject = memory.subject
    if isinstance(subject, ResourceNode):
        return subject.is_spent
    has_strayed = math.dist(subject.position, memory.position) > _STRAYED
    return not subject.in_world or (has_strayed and not memory.in_sight)
