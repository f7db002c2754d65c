"""Food, drink, shelters, fires, and whatever else a scenario has a kind for."""

from goap import ActionFailed, Entity, Point
from survival_sim.config.kinds import Kind
from survival_sim.land.queue import Queue


class ResourceNode(Entity):
    """Tagged with `kind.tag`. `kind_name` is its table in the scenario, such as "berries"."""

    saved = ("kind_name", "kind", "portions", "queue", "_grow")

    def __init__(self, name: str, position: Point, kind_name: str, kind: Kind) -> None:
        super().__init__(name, position, kind.tag)
        self.kind_name, self.kind = kind_name, kind
        self.portions = kind.portions
        """How many are left, or None if it never runs out."""
        self.queue = Queue(kind.capacity, kind.seconds_there)

    @property
    def is_spent(self) -> bool:
        return self.portions == 0

    def take_portion(self) -> None:
        if self.is_spent or self.removed:
            raise ActionFailed(f"nothing is left of {self.name}")
        if self.portions is not None:
            if self.portions == self.kind.portions:
                self._start_growing()
            self.portions -= 1

    def _start_growing(self) -> None:
        if self.kind.regrow_seconds is not None:
            self.world.after(self.kind.regrow_seconds, self._grow)

    def _grow(self) -> None:
        assert self.portions is not None
        self.portions += 1
        if self.portions != self.kind.portions:
            self._start_growing()
