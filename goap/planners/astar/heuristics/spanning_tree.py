"""The spanning-tree bound (Held and Karp, 1970), for errands that must all be run, in any order.

A landmark whose achievers all have one target is a place that every plan visits. A path through
such places is a tree, so it is no shorter than the least one. A penalty on each place's edges
changes all paths alike, but makes the least tree more like a path. It counts only walks, so it may
be added to a heuristic that counts only the actions' own costs.
"""

import math
from functools import partial
from operator import add

from goap.model import Action, Problem
from goap.model.places import AT
from goap.model.values import Value
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.heuristics.subgradient import best_penalties
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import Pausable

MAX_PLACES = 100  # as the shortest ways between them take cubic time; a limit, not measured
ROUNDS_PER_PLACE = 4  # set by hand: see `benchmarks.frames`, visit
TREES_KEPT = 50_000  # a limit on memory, not measured

Lengths = list[list[float]]


def spanning_tree(
    space: StateSpace, landmarks: LandmarkHeuristic
) -> Pausable["SpanningTree | None"]:
    """The bound for `space`, if it has several places to visit and only walks lead to them."""
    problem, domain = space.problem, space.domain
    actions = problem.bound_actions
    if not domain.walks or problem.doors is not None or actions.lookup.moves_without_walking:
        return None
    unmet = landmarks.unmet(space.start) | domain.goal
    stops: dict[Value, dict[object, Action]] = {}
    gains: dict[Value, int] = {}
    gained = elsewhere = 0
    for operator in domain.operators:
        action = actions[operator.number] if operator.number < len(actions) else None
        yield 2
        if action is None or action.place is None:
            elsewhere |= operator.may_gain
            continue
        name = action.place.name
        # A game's own `walk_seconds` may depend on anything about the action.
        kind = action.reach if problem.walk_seconds is None else operator.number
        stops.setdefault(name, {}).setdefault(kind, action)
        gains[name] = gains.get(name, 0) | operator.may_gain
    for gain in gains.values():
        elsewhere |= gained & gain
        gained |= gain
    errands = [gain & ~elsewhere for gain in gains.values()]
    if len(stops) > MAX_PLACES or sum(bool(each & unmet) for each in errands) < 2:
        return None
    origins = list(dict.fromkeys([*stops, problem.state[AT]]))
    lengths = yield from _shortest_walks(problem, origins, stops)
    tree = SpanningTree(space, landmarks, origins, errands, lengths)
    yield from tree.tune()
    return tree


def _shortest_walks(
    problem: Problem, origins: list[Value], stops: dict[Value, dict[object, Action]]
) -> Pausable[Lengths]:
    """Floyd and Warshall's method. With a `reach`, a stop on the way can shorten a walk."""
    lengths: Lengths = []
    for origin in origins:
        lengths.append([])
        for actions in stops.values():
            lengths[-1].append(min([problem.walk_time(origin, each) for each in actions.values()]))
            yield 3 * len(actions)
    for via in range(len(stops)):
        for row in lengths:
            there = row[via]
            ways = zip(row, lengths[via], strict=True)
            row[:] = [old if old <= there + on else there + on for old, on in ways]
        yield len(origins) * len(stops) / 12
    # Lowering a length keeps the bound true, and penalties need finite ones.
    longest = max([each for row in lengths for each in row if each < math.inf], default=0)
    for row in lengths:
        row[:] = [min(each, longest) for each in row]
        yield len(row) / 4
    return lengths


class SpanningTree:
    """Places go by their number, and `errands` has the conditions that only each one can meet."""

    def __init__(
        self,
        space: StateSpace,
        landmarks: LandmarkHeuristic,
        origins: list[Value],
        errands: list[int],
        lengths: Lengths,
    ) -> None:
        self._space, self._landmarks, self._lengths = space, landmarks, lengths
        self._numbers = {name: number for number, name in enumerate(origins)}
        at, places = space.domain.facts[AT], range(len(errands))
        self._slot, self._bits = at.slot, (1 << space.domain.width) - 1 - at.mask
        # A goal that says where to end adds the last walk.
        last = space.domain.goal & at.mask
        ends = [n for n in places if at.bits_for[origins[n]] & last == last]
        self._to_end = [min([lengths[n][m] * (n != m) for m in ends], default=0) for n in places]
        self._place_of = {
            bit: place for place in places for bit in bit_positions(errands[place] & ~at.mask)
        }
        self._errands = sum(errands) & ~at.mask
        self._edges: Lengths = []
        self._penalties = [0.0] * len(errands)
        self._trees = Memo(self._tree, TREES_KEPT)

    def estimate(self, state: int) -> float:
        """The least time that the remaining walks can take."""
        places, length = self._trees[self._landmarks.unmet(state) & self._errands]
        if not places:
            return 0
        row, penalties = self._row_from(state), self._penalties
        return max(0, length + min([row[place] + penalties[place] for place in places]))

    def tune(self) -> Pausable[None]:
        """Find the edges, and the penalties that give the highest bound at the start."""
        lengths, numbers = self._lengths, range(len(self._penalties))
        for a in numbers:
            self._edges.append([min(lengths[a][b], lengths[b][a]) for b in numbers])
            yield len(numbers) / 4
        places = self._places(self._landmarks.unmet(self._space.start) & self._errands)
        self._space.work_per_move += len(places) ** 2 / 16  # each move may need a tree of its own
        if places:
            relaxed = partial(self._from_start, places)
            rounds = ROUNDS_PER_PLACE * len(places)
            self._penalties = yield from best_penalties(relaxed, len(self._edges), rounds)

    def _row_from(self, state: int) -> list[float]:
        return self._lengths[self._numbers[self._space.row_of(state)[self._slot]]]

    def _places(self, errands: int) -> list[int]:
        return sorted({self._place_of[bit] for bit in bit_positions(errands)})

    def _tree(self, errands: int) -> tuple[list[int], float]:
        places = self._places(errands)
        self._space.moves_tried += len(places) ** 2 // 16  # towards the limit on work
        return places, self._span(places, self._penalties)[0] if places else 0

    def _from_start(
        self, places: list[int], penalties: list[float]
    ) -> Pausable[tuple[float, list[float]]]:
        length, excess = self._span(places, penalties)
        row = self._row_from(self._space.start)
        first_walk, first = min([(row[place] + penalties[place], place) for place in places])
        excess[first] += 1
        yield 20 + len(places) ** 2 / 8
        return length + first_walk, excess

    def _span(self, places: list[int], penalties: list[float]) -> tuple[float, list[float]]:
        """Prim's tree, with the last walk. Also gives how many edges beyond two each place has."""
        ends = list(map(add, self._to_end, penalties))
        joined = min(places, key=ends.__getitem__)
        length, excess = ends[joined], [0.0] * len(penalties)
        excess[joined] = -1
        length -= 2 * sum([penalties[place] for place in places])
        outside = [place for place in places if place != joined]
        gaps, nearest = [math.inf] * len(outside), [joined] * len(outside)
        while outside:
            edges, penalty = self._edges[joined], penalties[joined]
            for n, place in enumerate(outside):
                if (gap := edges[place] + penalty + penalties[place]) < gaps[n]:
                    gaps[n], nearest[n] = gap, joined
            n = gaps.index(min(gaps))
            length += gaps.pop(n)
            joined = outside.pop(n)
            excess[joined] -= 1
            excess[nearest.pop(n)] += 1
        return length, excess
