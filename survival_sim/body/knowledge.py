"""What a team believes each kind of thing does, where the scenario has not told it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from goap import Agent
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.land.resources import ResourceNode


@attrs.frozen(kw_only=True)
class Untried(Kind):
    """All that can be seen of a kind: its sort, and how many can use it at once."""

    def __attrs_post_init__(self) -> None:
        """Unlike a scenario's kinds, it is not known to do anything."""

    @property
    def is_of_use(self) -> bool:
        return True


class TeamKnowledge:
    """Members tell each other what they learn at once, so they have one of these between them.

    Memories hold the believed kind, and plans and ratings read only memories.
    """

    saved = ("learned",)

    def __init__(self, untried: Mapping[str, Untried]) -> None:
        self.members: list[Agent] = []
        self.learned: dict[str, str] = {}
        """For each kind that has been tried, who tried it."""
        self._untried = untried

    def knows(self, name: str, kind: Kind) -> bool:
        return kind.known or name in self.learned

    def kind_of(self, resource: ResourceNode) -> Kind:
        kind, name = resource.kind, resource.kind_name
        return kind if self.knows(name, kind) else self._untried[name]

    def notes_on(self, resource: ResourceNode) -> dict[str, Any]:
        """An untried thing has no `kind_name`, so no action for that kind can be aimed at it."""
        kind = self.kind_of(resource)
        name = resource.kind_name if kind is resource.kind else ""
        return {"kind": kind, "kind_name": name, "wait": resource.queue.seconds_until_turn()}

    def learn(self, kind_name: str, finder: Agent) -> None:
        if kind_name not in self.learned:
            self.learned[kind_name] = finder.name
            told = [each.name for each in self.members if each is not finder and each.in_world]
            finder.record("learn", kind=kind_name, told=told)
            self._revise(kind_name)

    def _revise(self, kind_name: str) -> None:
        for place in list(self._memories_of(kind_name)):
            if (kind := place.subject.kind).is_of_use:
                place.revise(kind=kind, kind_name=kind_name)
            else:
                place.owner.memory.forget(place)

    def _memories_of(self, kind_name: str) -> Iterator[Any]:
        for member in self.members:
            for tag in RESOURCE_TAGS if member.in_world else ():
                yield from (p for p in member.memory[tag] if p.subject.kind_name == kind_name)
