"""Numbers that change now and then, with their sums and means over time."""

from array import array

from goap import World
from shop_sim.config.units import HOUR


class Level:
    saved: tuple[str, ...] = ("value", "lowest", "highest", "_since", "_area")

    def __init__(self, world: World, value: float = 0) -> None:
        self.value = self.lowest = self.highest = value
        self._world, self._since, self._area = world, world.time, 0.0

    def change_to(self, value: float) -> None:
        self._area, self._since, self.value = self.area, self._world.time, value
        self.lowest, self.highest = min(self.lowest, value), max(self.highest, value)

    def change_by(self, amount: float) -> None:
        self.change_to(self.value + amount)

    @property
    def area(self) -> float:
        return self._area_at(self._world.time)

    @property
    def mean(self) -> float:
        return self.area / self._world.time if self._world.time else self.value

    def _area_at(self, time: float) -> float:
        """`time` is not before the last change."""
        return self._area + self.value * (time - self._since)


class HourlyLevel(Level):
    """Also knows each hour's share. Hours count from 0, at the start of the run."""

    saved = ("_areas_before",)

    def __init__(self, world: World, value: float = 0) -> None:
        super().__init__(world, value)
        self._areas_before = array("d")

    def change_to(self, value: float) -> None:
        while (start := len(self._areas_before) * HOUR) <= self._world.time:
            self._areas_before.append(self._area_at(start))
        super().change_to(value)

    def area_before(self, hour: int) -> float:
        if hour < len(self._areas_before):
            return self._areas_before[hour]
        return self._area_at(min(hour * HOUR, self._world.time))

    def mean_in(self, hour: int) -> float:
        """Over as much of the hour as has passed, or all of it once the level has fallen to 0.

        So a run that ends as the last shift does gives its last hour as it gave the other days'.
        """
        seconds = min(HOUR, self._world.time - hour * HOUR) if self.value else HOUR
        area = self.area_before(hour + 1) - self.area_before(hour)
        return area / seconds if seconds > 0 else self.value
