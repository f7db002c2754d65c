"""A planner of one's own, checked by the contract. Needs the `testing` extra."""

from goap import Goal, NoPlan, Plan, Problem, State, Step
from goap.testing import check_planner


class FewestSteps:
    """Breadth-first search: the shortest plan, which is not always the cheapest."""

    def plan(self, problem: Problem) -> Plan | NoPlan:
        goals = problem.unmet_goals()
        for goal in goals:
            if found := self.search(problem, goal):
                return found
        return NoPlan("unreachable", goals[0]) if goals else Plan([])

    def search(self, problem: Problem, goal: Goal) -> Plan | None:
        ways: dict[State, list[Step]] = {problem.state: []}
        queue = [problem.state]
        for state in queue:
            if goal.is_met(state):
                return Plan(ways[state], goal)
            for step, after in problem.successors(state):
                if after not in ways:
                    ways[after] = [*ways[state], step]
                    queue.append(after)
        return None


if __name__ == "__main__":
    check_planner(FewestSteps, optimal=False, examples=50)
    print("FewestSteps is sound and repeatable, and leaves its input alone. Is it cheapest?\n")
    try:
        check_planner(FewestSteps, optimal=True, examples=50)
    except AssertionError as failure:
        print(failure)
