"""Choosing which of many interchangeable targets a search is given."""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Callable

from goap.errors import GoapError
from goap.model.action import Action
from goap.model.parameters import TARGET
from goap.model.places import AT, Place
from goap.model.state import State


def best_few(
    bound: list[Action], seconds_to: Callable[[Place], float], state: State
) -> tuple[list[Action], list[list[Action]]]:
    """Thin out one action's bindings, keeping their order. Also gives each group that was thinned.

    Only interchangeable targets compete, so the one shelf that a goal needs is never dropped
    for being far away. A `when=` check may refuse any target, so with one they all stay.
    """
    limit = bound[0].nearest if bound and bound[0].when is None else None
    if limit is None or len(bound) <= limit:
        return bound, []
    if any(action.template and TARGET in action.template.used for action in bound):
        return bound, []  # each has facts of its own
    alike: dict[object, list[int]] = {}
    for index, action in enumerate(bound):
        # The effect on `at` differs for every target, so it is left out of the comparison.
        effects = tuple(item for item in action.effects.items() if item[0] != AT)
        alike.setdefault((action.pre, effects), []).append(index)
    kept: set[int] = set()
    thinned = []
    for group in alike.values():
        if len(group) <= limit:
            kept.update(group)
            continue
        by_walk = sorted((seconds_to(place), i) for i in group if (place := bound[i].place))
        kept.update(index for _, index in by_walk[:limit])
        if callable(bound[0].cost) and not bound[0].params:
            kept.update(_cheapest(bound, by_walk, limit, state))
        thinned.append([bound[index] for index in group])
    return [bound[index] for index in sorted(kept)], thinned


def _cheapest(
    bound: list[Action], by_walk: list[tuple[float, int]], limit: int, state: State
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
