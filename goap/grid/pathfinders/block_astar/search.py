"""The search. Its queue holds blocks, each ranked by the best gate that is waiting to enter it."""

from heapq import heappop, heappush
from math import dist, inf

from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.block_astar.tiling import DEFAULT_BLOCK, BlockSize, Tilings

_LEAST_GAIN = 1e-9  # less than this is rounding, and no reason to expand a block again


def block_astar(
    grid: Grid, start: Corner, goal: Corner, *, block: BlockSize = DEFAULT_BLOCK
) -> list[Corner]:
    """The shortest path among those that go from block to block only at gates."""
    if start == goal:
        return [start]
    return _BlockSearch(grid, start, goal, block).run()


class _BlockSearch:
    def __init__(self, grid: Grid, start: Corner, goal: Corner, size: BlockSize) -> None:
        self._grid = grid
        self._tiling = grid.table(Tilings)[size]
        self._start, self._goal = grid.index_of(*start), grid.index_of(*goal)
        self._goal_point = float(goal[0]), float(goal[1])
        self._goal_blocks = self._tiling.blocks_at(self._goal)
        self._last_legs: dict[int, dict[int, float]] = {}
        self._costs = {self._start: 0.0}
        self._came_by: dict[int, tuple[int, int]] = {}  # the corner before, and the block between
        first_blocks = self._tiling.blocks_at(self._start)
        # For each queued block: its rank, and the estimate through each corner waiting to enter.
        self._ranks = dict.fromkeys(first_blocks, 0.0)
        self._waiting = {block: {self._start: 0.0} for block in first_blocks}
        self._queue = sorted((0.0, block) for block in first_blocks)

    def run(self) -> list[Corner]:
        while self._queue:
            rank, block = heappop(self._queue)
            if rank >= self._costs.get(self._goal, inf) - _LEAST_GAIN:
                break
            if self._ranks.get(block) == rank:
                del self._ranks[block]
                entrances = self._waiting.pop(block)
                if block in self._goal_blocks:
                    self._reach_goal(block, entrances)
                self._queue_neighbours(block, self._cross(block, entrances))
        return self._path()

    def _cross(self, block: int, entrances: dict[int, float]) -> dict[int, int]:
        """Lower the costs of the block's gates; for each one lowered, return its entrance."""
        costs, pattern = self._costs, self._tiling.pattern(block)
        gates = [block + offset for offset in pattern.gates]
        to_beat = [costs.get(gate, inf) - _LEAST_GAIN for gate in gates]
        best = costs.get(self._goal, inf)
        lowered: dict[int, int] = {}
        for entrance in sorted(entrances, key=costs.__getitem__):
            # A gate that is best reached across this block cannot lower its other gates.
            if entrance in lowered or entrances[entrance] >= best:
                continue
            so_far = costs[entrance]
            for n, length in enumerate(pattern.to_gates(entrance - block)):
                if so_far + length < to_beat[n]:
                    gate = gates[n]
                    costs[gate] = cost = so_far + length
                    to_beat[n] = cost - _LEAST_GAIN
                    lowered[gate] = entrance
        return lowered

    def _queue_neighbours(self, block: int, lowered: dict[int, int]) -> None:
        """Queue the blocks on the other side of the gates whose costs have fallen."""
        tiling, costs, ranks, waiting = self._tiling, self._costs, self._ranks, self._waiting
        for gate, entrance in lowered.items():
            self._came_by[gate] = entrance, block
            position, onward = tiling[gate]
            estimate = costs[gate] + dist(position, self._goal_point)
            for neighbour in onward:
                if neighbour == block:
                    continue
                if neighbour not in ranks:
                    waiting[neighbour] = {gate: estimate}
                else:
                    waiting[neighbour][gate] = estimate
                    if estimate >= ranks[neighbour]:
                        continue
                ranks[neighbour] = estimate
                heappush(self._queue, (estimate, neighbour))

    def _reach_goal(self, block: int, entrances: dict[int, float]) -> None:
        pattern, goal = self._tiling.pattern(block), self._goal
        if block not in self._last_legs:
            lengths = pattern.to_gates(goal - block)
            self._last_legs[block] = dict(zip(pattern.gates, lengths, strict=True))
        for entrance in entrances:
            leg = self._last_legs[block].get(entrance - block)
            if leg is None:  # the start, or a gate of the neighbour's alone
                leg, _ = pattern.way(entrance - block, goal - block)
            cost = self._costs[entrance] + leg
            if cost < self._costs.get(goal, inf) - _LEAST_GAIN:
                self._costs[goal] = cost
                self._came_by[goal] = entrance, block

    def _path(self) -> list[Corner]:
        backwards = [self._goal]
        while (corner := backwards[-1]) != self._start:
            before, block = self._came_by[corner]
            _, bends = self._tiling.pattern(block).way(before - block, corner - block)
            backwards += [block + bend for bend in bends if block + bend not in (before, corner)]
            backwards.append(before)
        return [self._grid.position_of(corner) for corner in reversed(backwards)]
