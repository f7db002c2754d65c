"""Which resources a survivor remembers, and what it notes of them."""

import math

from goap.agents import MemoryList, Recollection
from survival_sim.body import costs
from survival_sim.body.knowledge import TeamKnowledge
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.land.resources import ResourceNode

_BEST_OF_ITS_USE = 1e6  # more than any cost


class KnownResource(Recollection):
    """For type checkers: a recollection of a `ResourceNode`, with its notes."""

    owner: Survivor
    subject: ResourceNode
    kind: Kind
    """As its team believes it to be. The truth is in `subject`, which no plan may read."""
    kind_name: str
    wait: float
    """The seconds that a newcomer would have queued for, when it was last seen."""


def _usefulness(survivor: Survivor, place: KnownResource) -> float:
    """The best for each use is kept, so that five bushes do not push out the only herb."""
    if not survivor.can_reach(place.position):
        return -math.inf
    worth, use = _worth(survivor, place), place.kind.used_for
    known = survivor.memory[place.tags[0]]
    alike = [other for other in known if other.kind.used_for == use]
    if len(alike) == len(known):
        return worth
    for other in alike:
        is_better = other is not place and _worth(survivor, other) > worth
        if is_better and survivor.can_reach(other.position):
            return worth
    return worth + _BEST_OF_ITS_USE


def _worth(survivor: Survivor, place: KnownResource) -> float:
    """The cheaper and the nearer a resource is, the more it is worth remembering."""
    walk = math.dist(survivor.position, place.position) / survivor.speed
    return -place.kind.rated(costs.of_best_use) - walk


def _is_worth_noting(survivor: Survivor, resource: ResourceNode) -> bool:
    return not resource.is_spent and survivor.knowledge.kind_of(resource).is_of_use


def resource_memory(knowledge: TeamKnowledge) -> tuple[MemoryList, ...]:
    notes = knowledge.notes_on
    return tuple(
        MemoryList(tag, rate=_usefulness, note=notes, accepts=_is_worth_noting)
        for tag in RESOURCE_TAGS
    )
