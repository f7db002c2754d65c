"""Lazy best-first search with preferred operators (Richter and Helmert, 2009).

A state is evaluated only when it is popped, and waits under its parent's estimate until then.
Steps from the relaxed plan also go in a second queue, which gets extra turns after progress.
"""

import math
from heapq import heappop, heappush

from goap.planners.anytime.lookahead import Lookahead
from goap.planners.anytime.relaxed_plan import Recipes
from goap.planners.anytime.task import ROUNDING, Node, SearchTask, Working
from goap.planners.budget import BudgetExceeded
from goap.planners.large_tables import Container, free
from goap.planners.pausing import Tally

GREEDY = math.inf
BOOST = 1000  # the extra turns, as in LAMA

Queue = list[tuple[float, float, int, Node]]


def best_first(task: SearchTask, recipes: Recipes, weight: float) -> Working[Node | None]:
    """The end of a plan, or None if there is proved to be none.

    With the weight `GREEDY`, it counts steps and takes any plan. With another it is weighted A*,
    and takes only a plan that beats the best so far.
    """
    held: list[Container] = []
    end = yield from best_first_holding(task, recipes, weight, held)
    yield from free(held)
    return end


def best_first_holding(
    task: SearchTask, recipes: Recipes, weight: float, held: list[Container]
) -> Working[Node | None]:
    """`best_first`, for a caller that may stop it early, and so frees what is `held` itself."""
    space, index_of, is_greedy = task.space, task.tables.index_of, weight == GREEDY
    by_cost = not is_greedy and not task.tables.has_equal_costs
    regular: Queue = [(0, 0, 0, task.root)]
    preferred: Queue = []
    expanded: dict[int, float] = {}  # the cost at which each state was
    held += regular, preferred, expanded
    space.held += held  # in case the search is stopped
    lowest, credit, stored, tally = math.inf, 0, 0, Tally()
    ahead: Node | None = None
    while ahead or regular:
        if ahead is not None:
            node, ahead = ahead, None
        elif preferred and credit > 0:
            node, credit = heappop(preferred)[-1], credit - 1
        else:
            node, credit = heappop(regular)[-1], min(credit + 1, BOOST)
        if tally.add(space.work_per_move):
            yield tally.take()
        state, g = node.state, node.cost
        if state in expanded and (is_greedy or expanded[state] <= g + ROUNDING):
            continue
        if not is_greedy and g + task.floor(state) >= task.cost - ROUNDING:
            continue
        if task.is_goal(node):
            return node
        yield None
        expanded[state] = g
        relaxed = yield from task.relaxed(state, recipes, by_cost=by_cost)
        if relaxed is None:
            continue
        yield from relaxed.reach(task.goal)
        h = relaxed.length if is_greedy else (yield from relaxed.cost())
        if h < lowest:
            lowest, credit = h, credit + BOOST
            ahead = yield from Lookahead(task, recipes, node, relaxed.uses).run()
            if is_greedy and task.is_goal(ahead):
                return ahead
        helpful = {index for index, _ in relaxed.uses}
        for moves, work in space.expansion(state):
            if stored > space.max_stored:
                raise BudgetExceeded
            for number, cost, after in moves:
                if after not in expanded or (not is_greedy and g + cost < expanded[after]):
                    stored += 1
                    child = Node(after, g + cost, index_of[number], node)
                    entry = h if is_greedy else g + cost + weight * h, g + cost, stored, child
                    heappush(regular, entry)
                    if child.operator in helpful:
                        heappush(preferred, entry)
            yield work or len(moves) * space.work_per_move
    return None
