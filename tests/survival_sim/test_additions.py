import attrs
import pytest

from goap import Goal, ModelError, Task
from survival_sim import Survival, Survivor
from survival_sim.config.scenario import load_scenario

WALLED = '''
seconds = 60
map = """
..........#.
..........#.
..........#.
"""
agents = [{ name = "Ann", position = [5, 1], facing = 0, hunger = 70 }]
[kinds.nuts]
kind = "food"
benefits = { hunger = 60 }
'''


@pytest.fixture
def sim(tmp_path):
    (tmp_path / "walled.toml").write_text(WALLED)
    return Survival(load_scenario(str(tmp_path / "walled.toml")))


def test_an_added_object_is_unknown_until_it_is_seen(sim):
    ahead, behind = sim.add_object("shell", (8, 1)), sim.add_object("shell", (0, 1))
    sim.update(0.05)
    assert sim.survivors[0].known("shell") == (ahead,)
    sim.world.remove(ahead)
    sim.run()
    assert sim.survivors[0].known("shell") == (behind,)


def test_one_more_of_the_scenarios_kinds_is_eaten(sim):
    sim.add_object("nuts", (8, 1))
    assert sim.run()["agents"][0]["consumed"][0]["object"] == "nuts 1"


def test_a_cell_that_nobody_can_reach_is_refused(sim):
    with pytest.raises(ModelError, match="no survivor can walk"):
        sim.add_object("shell", (11, 1))


def test_a_newcomer_has_the_added_actions_and_goals(sim):
    sim.add_action(Task(name="wave", effects={"waved": True}))
    sim.add_goal(Goal("greet", {"waved": True}, priority=99))
    late = sim.world.add(Survivor(sim, attrs.evolve(sim.scenario.agents[0], name="Bob")))
    sim.update(3)
    assert late.facts["waved"] and sim.survivors[0].facts["waved"]
