"""Hill climbing over which recipe makes each thing, judged by the greedy plan that follows. Ours.

A relaxed plan chooses recipes one at a time, so cannot see that a tool pays over the whole plan.
"""

from random import Random

from goap.planners.anytime.best_first import GREEDY, best_first_holding
from goap.planners.anytime.elimination import without_needless_steps
from goap.planners.anytime.operators import Direction
from goap.planners.anytime.relaxed_plan import Recipes
from goap.planners.anytime.task import Node, SearchTask, Working
from goap.planners.large_tables import Container, free

# Set by hand: see `benchmarks.anytime`, craft.
PATIENCE = 6  # trials in a row that may fail, for each recipe that has a rival
WORTH_TRIMMING = 1.05  # times the best cost
NODES_PER_STEP = 8  # a trial's limit, for each step of the best plan


def choose_recipes(task: SearchTask, chosen: dict[Direction, int], dice: Random) -> Working[None]:
    """Improve `chosen` in place, and offer the plans found."""
    tables = task.tables
    options = [
        (direction, index)
        for direction, producers in tables.producers.items()
        for index in producers
        if len(producers) > 1 and not tables.is_single_use[index]
    ]
    tried: set[frozenset[tuple[Direction, int]]] = set()
    least, failures = float("inf"), 0
    while failures < PATIENCE * len(options):
        failures += 1
        yield 10
        trial = chosen | dict(dice.choices(options, k=dice.choice((1, 1, 2, 3))))
        if (key := frozenset(trial.items())) in tried:
            continue
        tried.add(key)
        end = yield from _greedy_plan(task, trial)
        if end is not None and end.cost <= least:
            failures *= end.cost == least
            least = end.cost
            chosen.update(trial)
            if end.cost < task.cost * WORTH_TRIMMING and not failures:
                task.offer(end)
                yield from without_needless_steps(task, end)


def _greedy_plan(task: SearchTask, recipes: Recipes) -> Working[Node | None]:
    held: list[Container] = []
    search = best_first_holding(task, recipes, GREEDY, held)
    end: Node | None = None
    try:
        for _ in range(NODES_PER_STEP * len((task.best or task.root).lineage())):
            yield next(search)
    except StopIteration as stop:
        end = stop.value
    yield from free(held)
    return end
