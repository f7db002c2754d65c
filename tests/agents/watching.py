"""Reading a world's trace in tests."""

from goap import Trace, World


def new_world(**options):
    return World(trace=Trace(tail=100_000), **options)


def events(world, kind, agent=None):
    return [e for e in world.trace.tail if e["event"] == kind and agent in (None, e["agent"])]


def finished(world, agent=None):
    return [e["action"] for e in events(world, "finish", agent)]


def reasons(world, agent=None):
    return [e["why"] for e in events(world, "plan", agent)]


class Counting:
    """A planner that counts its calls."""

    def __init__(self, planner):
        self.planner, self.calls = planner, 0

    def plan(self, problem):
        self.calls += 1
        return self.planner.plan(problem)
