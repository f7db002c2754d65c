"""Route searches on a large map, under a budget, go on from a save as they would have."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, GridNavigator, Task, World
from goap.errors import InputError
from goap.grid import Grid
from tests.agents.copying import Errands
from tests.agents.saved_games import through_json, trace_of

GROUNDS = "large", "large door", "large wide", "large four", "large mud", "large door mud"


class Saved(Errands):
    """Its prices stay as they are, since a restored search reads them afresh."""

    saved = ("cells",)

    def _reprice(self, spot):
        self.grid.set_cost(*self._cell(), self.random.choice([1, 2]) if self.grid.factors else 1)

    @property
    def cells(self):
        return self.grid.wall_flags.hex(), dict(self.grid.factors)

    @cells.setter
    def cells(self, cells):
        grid, (walls, factors) = self.grid, cells
        (twin := grid.copy()).wall_flags[:] = bytes.fromhex(walls)
        grid.match_walls(twin)
        for index in {**factors, **grid.factors}:
            grid.set_cost(*grid.position_of(index), factors.get(index, 1))


def assert_runs_on_exactly(seed, planner, ground, nodes, tick):
    world, fresh = (Saved(seed, planner, ground, nodes) for _ in range(2))
    world.update(tick / 60)
    data = through_json(world.save())
    expected = trace_of(world, 90)
    for each in fresh, world:
        assert each.restore(data) == []
        assert each.save()["routes"] == data["routes"]
        assert trace_of(each, 90) == expected


@settings(max_examples=8)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["astar", "anytime"]),
    st.sampled_from(GROUNDS),
    st.sampled_from([12, 60]),
    st.integers(1, 150),
)
def test_a_large_map_runs_on_exactly(seed, planner, ground, nodes, tick):
    assert_runs_on_exactly(seed, planner, ground, nodes, tick)


class Breach(World):
    """A wall opens while two walk round it, and one leaves as they look for the short cut."""

    saved = ("is_open", "open")

    def __init__(self):
        self.grid = Grid(70, 70, [(35, y) for y in range(40)])
        super().__init__(navigator=GridNavigator(self.grid), nodes_per_tick=25)
        self.add(Entity("well", (45.5, 2.5), "well"))
        drink, goal = Task(name="drink", target="well", effects={"wet": True}), {"wet": True}
        for name, y in ("ann", 2.5), ("bo", 6.5):
            self.add(Agent(name, (20.5, y), actions=[drink], goals=Goal("wet", goal), speed=8))
        self.after(0.75, self.open)
        self.after(0.77, partial(self.remove, self["bo"]))

    def open(self):
        self.is_open = True
        self.ground_changed()

    @property
    def is_open(self):
        return not self.grid.is_blocked(35, 14)

    @is_open.setter
    def is_open(self, is_open):
        (self.grid.unblock if is_open else self.grid.block)(35, 14)


def test_a_save_is_loaded_at_every_tick_of_a_search_for_a_short_cut():
    world, control, under_way = Breach(), Breach(), 0
    assert trace_of(world, 44) == trace_of(control, 44)
    for _ in range(15):
        assert trace_of(world, 1) == trace_of(control, 1)
        under_way += world["ann"]._body.wayfinder._short_cut is not None
        data, world = through_json(world.save()), Breach()
        assert world.restore(data) == []
    assert under_way > 2
    assert trace_of(world, 400) == trace_of(control, 400)
    assert world["ann"].facts["wet"]


def test_on_other_ground_the_routes_are_searched_for_again():
    class Rebuilt(Saved):
        cells = None

    world, other = Rebuilt(1, ground="large"), Rebuilt(1, ground="large")
    world.update(0.5)
    for x in range(10, 60):
        other.grid.block(x, 69)
    assert other.restore(through_json(world.save())) == []
    assert any(event["event"] == "finish" for event in trace_of(other, 600) if "event" in event)


def test_damaged_routes_are_refused():
    world = Saved(1, ground="large")
    world.update(0.5)
    data = world.save()
    for text in data["routes"][:-9], data["routes"][:99] + "AAAA" + data["routes"][103:], "é":
        with pytest.raises(InputError, match="routes: its packed data is damaged"):
            world.restore({**data, "routes": text})
    assert world.save() == data
    assert data["budget"]["searches"]
    world.restore({**data, "budget": {**data["budget"], "searches": []}})
    assert any(event["event"] == "finish" for event in trace_of(world, 600) if "event" in event)
