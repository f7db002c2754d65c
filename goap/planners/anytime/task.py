"""What the searches for one goal share: the states, the relaxed plans and the best plan so far."""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from goap.planners.anytime.operators import OperatorTables
from goap.planners.anytime.relaxed_plan import Recipes, RelaxedPlan
from goap.planners.anytime.supporters import AdditiveCosts, PlanningGraph
from goap.planners.anytime.walks import Walks
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.search import Heuristic
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import Pausable

T = TypeVar("T")
Working = Generator[float | None, None, T]
"""Work under way. It yields None before each node, and numbers as a `Pausable` does."""

ROUNDING = 1e-9
STEP_WORK = 6  # in the units of `MAX_WORK`
STEPS_PER_PAUSE = 8  # of a plan that is being checked


class Node(NamedTuple):
    """A state, and the way to it. `operator` is the index of the last step's."""

    state: int
    cost: float = 0
    operator: int = -1
    parent: "Node | None" = None

    def lineage(self) -> list["Node"]:
        """From the start to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def path(self) -> list[int]:
        return [node.operator for node in self.lineage()[1:]]


class SearchTask:
    def __init__(
        self,
        space: StateSpace,
        tables: OperatorTables,
        relaxation: DeleteRelaxation,
        floor: Heuristic,
        *,
        mind_needs: bool,
    ) -> None:
        self.space, self.tables, self.relaxation = space, tables, relaxation
        self.floor = floor
        """An admissible heuristic."""
        self.operators, self.goal = space.domain.operators, space.domain.goal
        self.walks = Walks(space)
        facts = space.domain.facts
        needs = space.problem.needs if mind_needs else ()
        self.needs = [(facts[need.fact], need) for need in needs if need.fact in facts]
        """Those that no step may turn critical."""
        self.root = Node(space.start)
        self.best: Node | None = None
        self.cost = math.inf
        """What a plan must beat."""

    def offer(self, end: Node) -> None:
        """Keep the plan that leads to `end`, if it is the best so far."""
        if end.cost < self.cost - ROUNDING:
            self.best, self.cost = end, end.cost

    def is_goal(self, node: Node) -> bool:
        return node.state & self.goal == self.goal

    def child(self, node: Node, index: int) -> Node | None:
        operator = self.operators[index]
        if not operator.pre & ~node.state:
            for _, cost, after in self.space.successors(node.state, (operator,)):
                return Node(after, node.cost + cost, index, node)
        return None

    def follow(
        self, node: Node, path: Sequence[int], limit: float, *, skipping: bool = False
    ) -> Pausable[Node | None]:
        """Where `path` meets the goal, if for less than `limit`. It may skip steps that fail."""
        run = 1 if self.walks.are_slow else STEPS_PER_PAUSE
        for count, index in enumerate(path):
            if count % run == 0:
                yield STEP_WORK * run
            if self.is_goal(node):
                break
            after = self.child(node, index)
            if after is None and not skipping:
                return None
            node = after or node
            if node.cost >= limit:
                return None
        return node if self.is_goal(node) and node.cost < limit - ROUNDING else None

    def relaxed(
        self, state: int, recipes: Recipes, *, by_cost: bool
    ) -> Pausable[RelaxedPlan | None]:
        """An empty relaxed plan from `state`, to be given a goal. None at a dead end."""
        bits, place = state & (1 << self.space.domain.width) - 1, self.walks.place_in(state)
        explore = AdditiveCosts if by_cost else PlanningGraph
        seconds = self.walks.seconds[place]
        supporters = yield from explore.in_steps(self.tables, self.relaxation, bits, seconds)
        if self.goal & ~supporters.reached:
            return None
        start = bits, self.space.row_of(state), place
        return RelaxedPlan(self.tables, self.relaxation, supporters, self.walks, recipes, start)
