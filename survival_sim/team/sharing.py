"""Passes what each member of a team remembers on to the rest."""

from collections.abc import Sequence

from goap import Entity
from goap.agents import Recollection
from survival_sim.body.survivor import Survivor


class SharedSightings:
    """Of the things with one tag."""

    saved = ("_held",)

    def __init__(self, tag: str) -> None:
        self._tag = tag
        self._held: list[Recollection] = []

    def share(self, members: Sequence[Survivor]) -> None:
        self._share_losses(members)
        for sighting in latest_sightings(members, self._tag):
            for member in members:
                member.memory.hear(sighting)
        self._held = [known for member in members for known in member.memory[self._tag]]

    def _share_losses(self, members: Sequence[Survivor]) -> None:
        """Once one has found a thing dead or spent, the rest need not go and look."""
        lost = [known.subject for known in self._held if known.removed and _is_gone(known.subject)]
        for member in members if lost else ():
            for known in member.memory[self._tag]:
                if known.subject in lost:
                    member.memory.forget(known)


def latest_sightings(members: Sequence[Survivor], tag: str) -> list[Recollection]:
    """One for each thing that any of them remembers."""
    latest: dict[Entity, Recollection] = {}
    for member in members:
        for known in member.memory[tag]:
            if known.seen_at > latest.setdefault(known.subject, known).seen_at:
                latest[known.subject] = known
    return list(latest.values())


def _is_gone(thing: Entity) -> bool:
    return thing.removed or getattr(thing, "is_spent", False)
