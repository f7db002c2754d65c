"""The assignment problem, by the Hungarian method with shortest augmenting paths."""

import math
from collections.abc import Sequence


def best_pairs(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """A column for each row that gets one, for the greatest sum of gains, all above zero.

    It takes at most rows² × columns steps, and far fewer when the rows want different columns.
    """
    if not gains or not gains[0]:
        return {}
    if len(gains) > len(gains[0]):
        by_column = best_pairs(list(zip(*gains, strict=True)))
        return dict(sorted((row, column) for column, row in by_column.items()))
    # Every row gets a column. A pair that gains nothing stands for none, and is dropped below.
    costs = [[-max(0, gain) for gain in row] for row in gains]
    prices = [0.0] * len(costs[0])
    row_of: dict[int, int] = {}
    for row in range(len(costs)):
        _augment(row, costs, prices, row_of)
    return dict(sorted((row, column) for column, row in row_of.items() if gains[row][column] > 0))


def _augment(
    new_row: int, costs: list[list[float]], prices: list[float], row_of: dict[int, int]
) -> None:
    """Give a row a column by Dijkstra's search, in which each row displaced takes another.

    `prices` keep each placed row's column its cheapest, so that no edge is negative.
    """
    unsettled = dict.fromkeys(range(len(prices)), math.inf)
    settled: dict[int, float] = {}
    came_from: dict[int, int | None] = {}
    row, offset = new_row, 0.0
    column: int | None = None
    while True:
        for other, known in unsettled.items():
            if (distance := offset + costs[row][other] + prices[other]) < known:
                unsettled[other], came_from[other] = distance, column
        column = min(unsettled, key=unsettled.__getitem__)
        reached = settled[column] = unsettled.pop(column)
        if column not in row_of:
            break
        row = row_of[column]
        offset = reached - costs[row][column] - prices[column]
    for other, distance in settled.items():
        prices[other] += reached - distance
    while (before := came_from[column]) is not None:
        row_of[column], column = row_of[before], before
    row_of[column] = new_row
