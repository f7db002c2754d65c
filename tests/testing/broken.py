"""A correct planner, and planners that each differ from it by one classic fault."""

from heapq import heappop, heappush
from itertools import count

import attrs

from goap import AStarPlanner, NoPlan, Plan, Reason
from goap.planners.goal_order import GoalResult, plan_most_urgent


class Correct:
    tests_goal_on_generation = False

    def __init__(self, *, max_nodes=10_000):
        self.max_nodes = max_nodes

    def rank(self, cost, steps, unmet):
        return cost

    def moves(self, problem, state, steps):
        return problem.successors(state)

    def plan(self, problem):
        return plan_most_urgent(problem, lambda goal: self.search(problem, goal))

    def search(self, problem, goal):
        arrival, seen = count(), set()
        frontier = [(0, -1, 0, problem.state, ())]
        while frontier:
            _, _, cost, state, steps = heappop(frontier)
            if goal.is_met(state):
                return GoalResult(steps, len(seen))
            if state in seen:
                continue
            if len(seen) == self.max_nodes:
                return GoalResult(Reason.BUDGET, len(seen))
            seen.add(state)
            for step, after in self.moves(problem, state, steps):
                unmet = sum(not test.holds(after[f]) for f, test in goal.conditions.items())
                path, spent = (*steps, step), cost + step.cost
                if not unmet and self.tests_goal_on_generation:
                    return GoalResult(path, len(seen))
                heappush(
                    frontier, (self.rank(spent, path, unmet), next(arrival), spent, after, path)
                )
        return GoalResult(Reason.UNREACHABLE, len(seen))


class Greedy(Correct):
    def rank(self, cost, steps, unmet):
        return unmet


class Overestimating(Correct):
    """Counting unmet conditions is too much when an action is cheap or meets several."""

    def rank(self, cost, steps, unmet):
        return cost + unmet


class CountsAnActionTwice(Correct):
    """Charges the least cost for each unmet condition, though one action may meet several."""

    def search(self, problem, goal):
        self.least = min((action.least_cost for action in problem.actions), default=0)
        return super().search(problem, goal)

    def rank(self, cost, steps, unmet):
        return cost + self.least * unmet


class BreadthFirst(Correct):
    def rank(self, cost, steps, unmet):
        return len(steps)


class GoalTestOnGeneration(Correct):
    tests_goal_on_generation = True


class EachActionOnce(Correct):
    def moves(self, problem, state, steps):
        used = [step.action for step in steps]
        return [move for move in problem.successors(state) if move[0].action not in used]


class DepthCapped(Correct):
    def moves(self, problem, state, steps):
        return problem.successors(state) if len(steps) < 3 else []


class SkipsAPrecondition(Correct):
    def moves(self, problem, state, steps):
        for action in problem.actions:
            lax = attrs.evolve(action, pre=dict(list(action.pre.items())[:-1]))
            if move := problem.successor(state, lax):
                yield attrs.evolve(move[0], action=action), move[1]


class WrongCost(Correct):
    def plan(self, problem):
        found = super().plan(problem)
        return found and attrs.evolve(found, cost=round(found.cost))


class StaleCache(Correct):
    def __init__(self):
        super().__init__()
        self.known = {}

    def plan(self, problem):
        key = (problem.state, problem.goals, tuple(action.name for action in problem.actions))
        return self.known.setdefault(key, super().plan(problem))


class DependsOnNames(Correct):
    """Takes a fact with a digit in its name for a private one."""

    def plan(self, problem):
        if any(char.isdigit() for fact in problem.state for char in fact):
            return NoPlan("unreachable")
        return super().plan(problem)


class ConsumesItsInput(Correct):
    def plan(self, problem):
        found = super().plan(problem)
        if found and found.steps:
            object.__setattr__(problem, "state", problem.replay(found.steps)[-1][1])
        return found


class IgnoresItsBudget(Correct):
    def __init__(self, *, max_nodes=10_000):
        super().__init__()


class BudgetAsProof(AStarPlanner):
    def plan(self, problem):
        return super().plan(problem) or NoPlan("unreachable")


class StopsShort(Correct):
    def plan(self, problem):
        found = super().plan(problem)
        return found and Plan(found.steps[:2], found.goal)


class UndoesItsGoal(Correct):
    """Meets the goal's conditions one by one, and never looks back at the earlier ones."""

    def search(self, problem, goal):
        steps = []
        for fact, condition in goal.conditions.items():
            part = super().search(problem, attrs.evolve(goal, conditions={fact: condition}))
            if isinstance(part.found, Reason):
                return part
            if part.found:
                steps += part.found
                problem = attrs.evolve(problem, state=problem.replay(part.found)[-1][1])
        return GoalResult(steps, 0)


PROPERTIES_BROKEN = {
    UndoesItsGoal: "sound",
    Greedy: "cheapest",
    Overestimating: "cheapest",
    CountsAnActionTwice: "cheapest",
    BreadthFirst: "cheapest",
    GoalTestOnGeneration: "cheapest",
    EachActionOnce: "complete|cheapest",
    DepthCapped: "complete|cheapest",
    SkipsAPrecondition: "sound",
    WrongCost: "sound",
    StopsShort: "sound",
    StaleCache: "repeatable",
    DependsOnNames: "ignores_names",
    ConsumesItsInput: "input_untouched",
    IgnoresItsBudget: "budget_kept",
    BudgetAsProof: "budget_kept",
}
