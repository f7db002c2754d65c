"""Company, curiosity, and any other need that waits until the body is safe."""

import pytest

from goap import InputError
from survival_sim import Survival
from tests.survival_sim.test_needs import STILL, WELL, each_planner, field, watched
from tests.survival_sim.varying import run

COMPANY = {"company": {"rate": -0.5, "met_by": "talking"}}
CURIOSITY = {"curiosity": {"rate": 0.5, "met_by": "exploring"}}
KINDS = {"well": WELL, "bush": {"kind": "food", "benefits": {"hunger": 60}}}
CAMP = [("well", [5, 1]), ("bush", [5, 2])]
WIDE = "\n".join(["." * 60] * 40)


def finished(events, name="P0"):
    return [e["action"] for e in events if e["event"] == "finish" and e["agent"] == name]


@each_planner
def test_a_talk_meets_the_need_of_both(planner):
    agents = [{"company": 10, "rates": STILL}, {"position": [14, 5], "company": 60, "speed": 1}]
    sim, events = run(field({}, [], agents, needs=COMPANY), planner, seconds=25)
    assert finished(events)[0] == "talk_for_company"
    assert all(survivor.facts["company"] > 85 for survivor in sim.survivors)


@each_planner
def test_the_lonely_search_for_a_teammate_out_of_earshot(planner):
    far = {"position": [40, 5], "speed": 0.1, "rates": {**STILL, "company": 0}}
    agents = [{"company": 10, "rates": STILL}, far]
    scenario = field({}, [], agents, needs=COMPANY, map="\n".join(["." * 44] * 10))
    done = finished(run(scenario, planner, seconds=70)[1])
    assert done[0] == "find_company" and "talk_for_company" in done


def test_a_rival_is_no_company():
    agents = [{"company": 10, "weapons": []}, {"team": "others", "weapons": []}]
    sim, _ = run(field({}, [], agents, needs=COMPANY), "needs", seconds=20)
    assert sim.survivors[0].facts["company"] < 10


@each_planner
@pytest.mark.parametrize("company", [0, 21])  # past critical, and just short of it
@pytest.mark.parametrize(("need", "step"), [("thirst", "drink"), ("tiredness", "sleep_rough")])
def test_the_body_comes_first_whatever_the_weight(planner, company, need, step):
    needs = {"company": {**COMPANY["company"], "weight": 100}}
    agents = [{need: 51, "company": company, "rates": STILL}, {"speed": 0.1}]
    done = finished(run(field(KINDS, CAMP, agents, needs=needs), planner, seconds=50)[1])
    assert done[:2] == [step, "talk_for_company"]


@each_planner
def test_one_who_is_provided_for_rests_until_curious(planner):
    scenario = field(KINDS, CAMP, [{"curiosity": 30}], needs=CURIOSITY, map=WIDE)
    done = finished(run(scenario, planner, seconds=70)[1])
    first = done.index("explore_for_curiosity")
    assert done[:first].count("relax") >= 5 and "relax" in done[first:]


@each_planner
@pytest.mark.parametrize(
    "bush",
    [{"portions": 1}, {"portions": 1, "regrow_seconds": 200}, {"harms": {"health": 30}}, None],
)
def test_nobody_rests_without_knowing_a_lasting_wholesome_supply(planner, bush):
    kinds = {**KINDS, "bush": {**KINDS["bush"], **(bush or {})}}
    agent = {"rates": {"curiosity": 0}}
    scenario = field(kinds, CAMP if bush else CAMP[:1], [agent], needs=CURIOSITY, map=WIDE)
    assert set(finished(run(scenario, planner, seconds=30)[1])) == {"explore"}


@each_planner
def test_an_object_may_meet_a_higher_need(planner):
    kinds = {"drum": {"benefits": {"fun": 80}}, "well": WELL}
    agent, needs = {"fun": 90, "thirst": 55, "rates": STILL}, {"fun": {"rate": 1, "higher": True}}
    scenario = field(kinds, [("drum", [4, 1]), ("well", [9, 1])], [agent], needs=needs)
    assert finished(run(scenario, planner, seconds=25)[1])[:2] == ["drink", "use"]


def test_the_names_alone_mean_nothing():
    needs = {"company": {"rate": 1, "kills": True}, "curiosity": {"rate": 1}}
    sim, _ = run(field({}, [], [{}, {}], needs=needs), "needs", seconds=40)
    assert [(s.facts["company"], s.facts["curiosity"]) for s in sim.survivors] == [
        pytest.approx((60, 60), abs=1)
    ] * 2


@each_planner
def test_a_plugin_adds_them_in_mid_run(planner):
    sim = watched(field(KINDS, CAMP, [{}, {}], map=WIDE), planner, 2)
    sim.add_need("wonder", 1, met_by="exploring")
    sim.add_need("gossip", 1, met_by="talking")
    sim.update(70)
    done = {action for survivor in sim.survivors for action in survivor.action_counts}
    assert done >= {"relax", "explore_for_wonder", "talk_for_gossip"}


def test_a_higher_need_cannot_kill():
    with pytest.raises(InputError, match=r"needs\.company\.kills: a higher need waits"):
        Survival(field({}, [], [{}], needs={"company": {**COMPANY["company"], "kills": True}}))
