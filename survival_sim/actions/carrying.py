"""Packing food and drink, and having it later."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from goap import Task, add, at_least, less_than, subtract
from survival_sim.actions.effects import effects_of, survived
from survival_sim.actions.resource_use import CommittedTask, TakePortion
from survival_sim.body import costs
from survival_sim.body.provisions import count_on_pack, packed, supplies_at_hand, unpacked
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Kind
from survival_sim.config.needs import Drive

_VERBS = {"food": "eat", "drink": "drink"}


def carrying(kinds: Mapping[str, Kind], drives: Mapping[str, Drive]) -> Iterator[Task]:
    for sort in _VERBS:
        portable = {name: kind for name, kind in kinds.items() if kind.carry and kind.kind == sort}
        if portable:
            yield Pack(sort, portable)
        for name in portable:
            yield Unpack(name, portable, drives)


class Pack(TakePortion):
    def __init__(self, sort: str, kinds: Mapping[str, Kind]) -> None:
        self._kinds = kinds
        super().__init__(
            name=f"pack_{sort}",
            wording=f"pack {sort} from {{target}}",
            target=sort,
            writes=[*map(packed, kinds)],
            changed=map(packed, kinds),
        )

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        at_hand = supplies_at_hand(survivor, str(self.target))
        return [place for place in at_hand if place.kind.carry]

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return {packed(place.kind_name): less_than(place.kind.carry)}

    def changes(self, place: KnownResource) -> dict[str, Any]:
        return {packed(place.kind_name): add(1)}

    def on_finish(self, survivor: Survivor, place: KnownResource) -> None:
        super().on_finish(survivor, place)
        count_on_pack(survivor, place.kind.kind, self._kinds)


class Unpack(CommittedTask):
    def __init__(self, name: str, kinds: Mapping[str, Kind], drives: Mapping[str, Drive]) -> None:
        self._kinds, kind = kinds, kinds[name]
        self._kind_name, self._sort, verb = name, kind.kind, _VERBS[kind.kind]
        used = {packed(name): subtract(1), unpacked(kind.kind): True}
        super().__init__(
            name=f"{verb}_packed_{name}",
            wording=f"{verb} from the pack",
            pre={packed(name): at_least(1), **survived(kind)},
            effects={**used, **effects_of(kind, drives)},
            duration=kind.seconds,
            cost=costs.of_use(kind, kind.purpose(kind.kind)) + costs.UNPACKING,
        )

    def on_finish(self, survivor: Survivor, _: None) -> None:
        count_on_pack(survivor, self._sort, self._kinds)
        survivor.has_used(self._sort, survivor.gathered_from.get(self._kind_name, self._kind_name))
