"""A finished search is freed at once, and leaves no work for the cycle collector."""

import gc
import weakref

import pytest

from goap import Action, AStarPlanner, Goal, Problem, add, at_least
from goap.planners.astar.state_space import StateSpace


@pytest.mark.parametrize("effect, wanted", [(True, True), (add(1), at_least(2))])
def test_a_state_space_is_freed_without_the_collector(monkeypatch, effect, wanted):
    spaces, build = [], StateSpace.__init__

    def noting(space, *args):
        build(space, *args)
        spaces.append(weakref.ref(space))

    monkeypatch.setattr(StateSpace, "__init__", noting)
    problem = Problem({}, Goal("stocked", {"wood": wanted}), [Action("chop", {}, {"wood": effect})])
    gc.disable()
    try:
        assert AStarPlanner().plan(problem)
        assert spaces
        assert all(space() is None for space in spaces)
    finally:
        gc.enable()
