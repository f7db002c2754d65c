"""Random numbers that often land on the ends of their range, where faults live."""

from __future__ import annotations

from random import Random
from typing import Any

from goap.grid import Cell


class Dice(Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def number(self, least: float, most: float) -> Any:
        """Whole if both ends are."""
        if self.chance(0.25):
            return self.choice((least, least, most))
        if isinstance(least, int) and isinstance(most, int):
            return self.randint(least, most)
        return round(self.uniform(least, most), 2)

    def table(self, share: float, **ranges: tuple[float, float]) -> dict[str, Any]:
        """About this share of the settings, each from its range. The rest keep their defaults."""
        return {name: self.number(*ends) for name, ends in ranges.items() if self.chance(share)}

    def cell(self, width: int, height: int) -> Cell:
        return self.randrange(width), self.randrange(height)

    def patch(self, width: int, height: int, longest: int) -> list[Cell]:
        """A wall or a block, which may run off the map."""
        (left, top), sides = (
            self.cell(width, height),
            [self.randint(1, longest), self.randint(1, 2)],
        )
        self.shuffle(sides)
        return [(left + x, top + y) for x in range(sides[0]) for y in range(sides[1])]


def as_text(marks: dict[Cell, str], width: int, height: int) -> str:
    return "\n".join("".join(marks[x, y] for x in range(width)) for y in range(height))
