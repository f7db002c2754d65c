"""GOAP as a textbook gives it: A* over states. Read this first, then docs/reading-the-code.md.

It has no budget, so it may never return if the states are endless. It knows nothing of needs.
"""

from heapq import heappop, heappush
from itertools import count

from goap import Action, Goal, NoPlan, Plan, Problem, State, Step


class TextbookPlanner:
    def plan(self, problem: Problem) -> Plan | NoPlan:
        """The cheapest plan for the most urgent goal that has one."""
        goals = problem.unmet_goals()
        for goal in goals:
            if found := self.search(problem, goal):
                return found
        return NoPlan("unreachable", goals[0]) if goals else Plan([])

    def search(self, problem: Problem, goal: Goal) -> Plan | None:
        """Always expand the state with the least cost so far plus estimated cost to go."""
        order = count()  # breaks ties, so that the same problem gives the same plan
        frontier: list[tuple[float, int, float, State, list[Step]]]
        frontier = [(0, next(order), 0, problem.state, [])]
        cheapest = {problem.state: 0.0}
        while frontier:
            _, _, cost, state, steps = heappop(frontier)
            if cost > cheapest[state]:
                continue  # a cheaper path to this state has been found since
            if goal.is_met(state):
                return Plan(steps, goal)
            for step, after in problem.successors(state):
                total = cost + step.cost
                if after not in cheapest or total < cheapest[after]:
                    cheapest[after] = total
                    rank = total + self.heuristic(problem, goal, after)
                    heappush(frontier, (rank, next(order), total, after, [*steps, step]))
        return None

    def heuristic(self, problem: Problem, goal: Goal, state: State) -> float:
        """A cost to go that is never too high (admissible), so the first plan is the cheapest.

        Each unmet condition takes at least the cheapest action that changes its fact. One action
        may meet several conditions, so this is the greatest of those costs, not their sum.
        """
        estimate = 0.0
        for fact, condition in goal.conditions.items():
            if not condition.holds(state[fact]):
                costs = [action.cost for action in problem.bound_actions if fact in action.effects]
                # A cost that depends on the state might be anything, down to 0.
                least = min((0 if callable(cost) else cost for cost in costs), default=0)
                estimate = max(estimate, least)
        return estimate


if __name__ == "__main__":
    actions = [
        Action("break_door", effects={"inside": True}, cost=8),
        Action("fetch_key", effects={"has_key": True}, cost=2),
        Action("unlock", pre={"has_key": True}, effects={"inside": True}, cost=1),
    ]
    if best := TextbookPlanner().plan(Problem({}, Goal("enter", {"inside": True}), actions)):
        print(", ".join(step.name for step in best.steps), f"(cost {best.cost:g})")
