"""From a first plan to better ones: Restarting Weighted A* (Richter, Thayer and Ruml, 2010).

Each plan that a search finds goes through the local searches before the next begins.
"""

from itertools import chain, repeat
from random import Random

from goap.planners.anytime.best_first import GREEDY, best_first
from goap.planners.anytime.elimination import without_needless_steps
from goap.planners.anytime.operators import Direction
from goap.planners.anytime.recipes import choose_recipes
from goap.planners.anytime.task import Node, SearchTask, Working
from goap.planners.anytime.tours import TourSearch

WEIGHTS = (GREEDY, 5, 3, 2, 1.5)  # as in LAMA; then 1, until nothing better is left


def restarting_search(task: SearchTask) -> Working[None]:
    """Offer ever better plans. If this ends, the last is the cheapest, or there is none."""
    dice = Random(0)
    recipes: dict[Direction, int] = {}
    for weight in chain(WEIGHTS, repeat(1)):
        end = yield from best_first(task, recipes, weight)
        if end is None:
            return
        task.offer(end)
        yield from _shorten(task, end, dice)
        if weight == GREEDY:
            before = task.best
            yield from choose_recipes(task, recipes, dice)
            if task.best is not None and task.best is not before:
                yield from _shorten(task, task.best, dice)


def _shorten(task: SearchTask, end: Node, dice: Random) -> Working[None]:
    end = yield from without_needless_steps(task, end)
    if task.walks.places:
        yield from TourSearch(task, end, dice).run()
