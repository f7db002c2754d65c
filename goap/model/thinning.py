"""Choosing which of many interchangeable targets a search is given."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import chain, islice

from goap.errors import GoapError
from goap.model.action import Action
from goap.model.parameters import TARGET
from goap.model.places import AT, Place
from goap.model.state import State


def best_few(
    bound: list[Action],
    seconds_to: Callable[[Place], float],
    state: State,
    least_seconds_to: Callable[[Place], float] | None = None,
) -> tuple[list[Action], list[list[Action]]]:
    """Thin out one action's bindings, keeping their order. Also gives each group that was thinned.

    Only interchangeable targets compete, so the one shelf that a goal needs is never dropped
    for being far away. A `when=` check may refuse any target, so with one they all stay.
    `least_seconds_to` is a quick lower bound, which spares measuring the walks to far targets.
    """
    limit = bound[0].nearest if bound and bound[0].when is None else None
    if limit is None or len(bound) <= limit:
        return bound, []
    if any(action.template and TARGET in action.template.used for action in bound):
        return bound, []  # each has facts of its own
    alike: dict[object, list[int]] = {}
    by_shape: dict[object, list[int]] = {}  # which spares comparing most actions' tables
    for index, action in enumerate(bound):
        if action.shape not in by_shape:
            # The effect on `at` differs for every target, so it is left out of the comparison.
            effects = tuple([item for item in action.effects.items() if item[0] != AT])
            by_shape[action.shape] = alike.setdefault((action.pre, effects), [])
        by_shape[action.shape].append(index)
    kept: set[int] = set()
    thinned = []
    for group in alike.values():
        if len(group) <= limit:
            kept.update(group)
            continue
        places = [(i, place) for i in group if (place := bound[i].place)]
        by_walk = _by_walk(places, seconds_to, least_seconds_to)
        nearest = list(islice(by_walk, limit))
        kept.update([index for _, index in nearest])
        cost = bound[0].cost  # which an agent may have learned for each target
        if not bound[0].params and (callable(cost) or any(bound[i].cost != cost for i in group)):
            kept.update(_cheapest(bound, chain(nearest, by_walk), limit, state))
        thinned.append([bound[index] for index in group])
    return [bound[index] for index in sorted(kept)], thinned


def _by_walk(
    places: list[tuple[int, Place]],
    seconds_to: Callable[[Place], float],
    least_seconds_to: Callable[[Place], float] | None,
) -> Iterator[tuple[float, int]]:
    """Nearest first. A walk is measured only once its lower bound is the least left."""
    estimate, is_exact = least_seconds_to or seconds_to, least_seconds_to is None
    queue = [(estimate(place), index, is_exact, place) for index, place in places]
    heapify(queue)
    while queue:
        seconds, index, is_exact, place = heappop(queue)
        if is_exact:
            yield seconds, index
        else:
            heappush(queue, (seconds_to(place), index, True, place))


def _cheapest(
    bound: list[Action], by_walk: Iterable[tuple[float, int]], limit: int, state: State
) -> list[int]:
    """The `limit` lowest in walk plus cost. It looks further while `min_cost` could pay."""
    best: list[tuple[float, int]] = []
    for walk, index in by_walk:
        if walk + bound[index].min_cost >= (best[limit - 1][0] if len(best) >= limit else math.inf):
            break
        try:
            insort(best, (walk + bound[index].cost_in(state), index))
        except GoapError:
            continue  # the cost may rely on a precondition; a real fault shows in the search
    return [index for _, index in best[:limit]]
