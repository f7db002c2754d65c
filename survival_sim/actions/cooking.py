"""Raw food: gathering it, cooking it at a fire, and eating it either way."""

from collections.abc import Iterable, Mapping
from typing import Any

from goap import State, Wording
from survival_sim.actions.effects import effects_of, last_resort, survived
from survival_sim.actions.resource_use import CommittedTask, TakePortion, UseResource
from survival_sim.body import costs
from survival_sim.body.resource_memory import KnownResource
from survival_sim.body.survivor import Survivor
from survival_sim.config.kinds import Cooked, Kind, Use
from survival_sim.config.levels import HEALTH
from survival_sim.config.needs import Drive


class Gather(TakePortion):
    wording = Wording("gather {target.kind_name}")
    target = "food"

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        raw = [f"has_raw_{name}" for name in kinds]
        super().__init__(writes=raw, changed=raw)

    def targets(self, survivor: Survivor) -> Iterable[KnownResource]:
        return [place for place in survivor.known("food") if place.kind.cooked is not None]

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": False, f"has_cooked_{place.kind_name}": False}

    def changes(self, place: KnownResource) -> dict[str, Any]:
        return {f"has_raw_{place.kind_name}": True}


class Cook(UseResource):
    target = "fire"

    def __init__(self, food: str, cooked: Cooked) -> None:
        self._raw, self._cooked = f"has_raw_{food}", f"has_cooked_{food}"
        seconds = cooked.cook_seconds
        super().__init__(
            name=f"cook_{food}",
            wording=f"cook the {food.replace('_', ' ')}",
            writes=[self._cooked],
            changed=[self._raw, self._cooked],
            duration=seconds,
            min_cost=seconds,
        )

    def requires(self, place: KnownResource) -> dict[str, Any]:
        return {self._raw: True}

    def changes(self, place: KnownResource) -> dict[str, Any]:
        return {self._raw: False, self._cooked: True}

    def base_cost(self, place: KnownResource) -> float:
        return self.min_cost


class EatCarried(CommittedTask):
    def __init__(self, food: str, how: str, use: Use, drives: Mapping[str, Drive]) -> None:
        self._food, self._use, self._wounds = food, use, drives[HEALTH].quantised
        super().__init__(
            name=f"eat_{how}_{food}",
            wording=f"eat the {how} {food.replace('_', ' ')}",
            pre={
                f"has_{how}_{food}": True,
                **survived(use),
                **last_resort(use, use.purpose("food"), drives),
            },
            effects={f"has_{how}_{food}": False, **effects_of(use, drives)},
            duration=use.seconds,
            min_cost=costs.of_use(use, use.purpose("food")),
        )
        if survived(use):
            self.cost, self.reads = self._cost_of_harmful, (self._wounds,)
        else:
            self.cost = self.min_cost

    def _cost_of_harmful(self, state: State, _: None) -> float:
        return self.min_cost + costs.of_frailty(self._use, state[self._wounds])

    def on_finish(self, survivor: Survivor, _: None) -> None:
        survivor.has_used("food", survivor.gathered_from.get(self._food, self._food))


class NibbleCarried(EatCarried):
    """As `Nibble`, for what has been gathered."""

    hopes = {"hunger": 0}

    def __init__(self, food: str, how: str, use: Use, drives: Mapping[str, Drive]) -> None:
        super().__init__(food, how, use, drives)
        self.name = f"nibble_{how}_{food}"
        self.wording = Wording(f"nibble at the {how} {food.replace('_', ' ')}")
        self.cost = self.min_cost + costs.NIBBLING

    def on_finish(self, survivor: Survivor, _: None) -> None:
        super().on_finish(survivor, None)
        survivor.relieve_need("hunger", self._use.relief("hunger"))
