"""What the things and jobs of one hall are given."""

import attrs

from goap import World
from shop_sim.floor_plan import FloorPlan, HallSite
from shop_sim.settings import ShopSettings
from shop_sim.store.ledger import Ledger
from shop_sim.store.spots import StandingRoom


@attrs.frozen(eq=False)
class Zone:
    world: World
    settings: ShopSettings
    ledger: Ledger
    floor: FloorPlan
    site: HallSite
    number: int
    standing: StandingRoom = attrs.field(
        init=False, default=attrs.Factory(lambda z: StandingRoom(z.floor, z.site), takes_self=True)
    )

    def own(self, name: str) -> str:
        """The name of this hall's fact, tag or thing: "queuing (hall 2)", or just "queuing"."""
        return f"{name} (hall {self.number})" if len(self.floor.halls) > 1 else name

    def tags(self, *tags: str) -> tuple[str, ...]:
        """A thing here has the shop's tags, and this hall's."""
        return tuple(dict.fromkeys((*tags, *map(self.own, tags))))
