"""The protocol's methods, one line at a time."""

import json
import tomllib

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from goap.cli.main import main

ARMOURY = """
start.alarm = true
goals.arm = { conditions = { armed = true }, when = { alarm = true } }
goals.rest = { conditions = { rested = true }, priority = -1 }
entities.sword = { tags = "weapon", position = [3, 4], facts = { sharp = true } }
actions.sleep = { duration = 2, effects = { rested = true } }
[actions.take]
target = "weapon"
pre."{target}.sharp" = true
effects.armed = true
"""
ANN = {"name": "ann", "agent": True, "goals": ["arm"], "facts": {"armed": False}}


def orders(client, dt=0.1, **frame):
    return [(o["order"], o["id"]) for o in client.call("frame", dt=dt, **frame)["orders"]]


def done(number):
    return [{"id": number, "status": "done"}]


def walking(client):
    client.call("load", domain=ARMOURY)
    assert orders(client, add=[ANN]) == [("walk", 1)]
    return client


def acting(client):
    assert orders(walking(client), positions={"ann": [3, 4]}, reports=done(1)) == [("start", 2)]
    return client


def as_godot_sends(data):
    return json.loads(json.dumps(data), parse_int=float)


@pytest.mark.parametrize("wood", [3, 99])
@pytest.mark.parametrize("spell", [lambda data: data, as_godot_sends, json.dumps])
def test_plan_gives_what_the_command_does(client, tmp_path, wood, spell):
    problem = {
        "format": 1,
        "goal": {"wood": {"at_least": wood}},
        "bounds": {"wood": [0, 5]},
        "actions": {"chop": {"cost": 2, "nearest": 1, "effects": {"wood": {"add": 1}}}},
    }
    sent = spell(problem)
    (tmp_path / "p.json").write_text(sent if isinstance(sent, str) else json.dumps(sent))
    printed = CliRunner().invoke(main, ["plan", "--json", str(tmp_path / "p.json")]).stdout
    result = client.call("plan", problem=sent)
    assert result | {"seconds": 0} == json.loads(printed) | {"seconds": 0}
    assert result["found"] == (wood == 3)


@pytest.mark.parametrize(("method", "key"), [("plan", "problem"), ("load", "domain")])
def test_no_message_opens_a_file(client, tmp_path, method, key):
    path = tmp_path / "real.toml"
    path.write_text("goal.a = true")
    for params in ({key: str(path)}, {"path": str(path)}, {key: {"map_file": str(path)}}):
        assert client.refusal(method, **params)[0] == -32602
    assert client.refusal(method, **{key: path.read_text()}, planner="os.system")[0] == -32602


def test_what_comes_too_early_or_from_a_later_client(client):
    assert client.refusal("frame")[0] == -32001
    assert "speaks protocol 1, not 2" in client.refusal("hello", protocol=2)[1]
    assert client.call("hello", protocol=1.0)["protocol"] == 1


def test_a_domain_is_text_or_data_and_a_bad_one_leaves_the_world(client):
    loaded = {"actions": ["sleep", "take"], "goals": ["arm", "rest"], "entities": ["sword"]}
    assert client.call("load", domain=as_godot_sends(tomllib.loads(ARMOURY)), seed=3.0) == loaded
    assert client.call("load", domain="\ufeff" + ARMOURY.replace("\n", "\r\n")) == loaded
    _, message = client.refusal("load", domain="goal.wood = { atleast = 3 }")
    assert message == "domain: goal.wood.atleast: unknown key; did you mean 'at_least'?"
    assert client.call("inspect")["entities"] == ["sword"]


def test_a_likely_typo_in_a_domain_is_a_warning(client):
    tags = {"a": "weapon", "b": "weapon", "c": "wepon"}
    domain = {"actions": {name: {"target": tag} for name, tag in tags.items()}}
    assert "did you mean 'weapon'" in client.call("load", domain=domain)["warnings"][0]


def test_finish_gives_the_facts_that_were_set(client):
    client.call("load", domain=ARMOURY + 'effects."{target}.uses".add = 1')
    client.call("frame", dt=0.1, add=[ANN | {"position": [3, 4]}])
    (finish,) = client.call("frame", dt=0.1, reports=done(1))["orders"]
    assert finish["facts"] == {"armed": True, "sword.uses": 1}


def test_an_action_lasts_until_it_is_reported(client):
    assert orders(acting(client), dt=30) == []
    assert orders(client, reports=done(2.0) * 2) == [("finish", 2)]
    assert client.call("inspect", name="ann")["facts"]["armed"] is True


def test_a_timed_action_needs_no_report(client):
    client.call("load", domain=ARMOURY, timed=["sleep"])
    assert orders(client, add=[ANN | {"goals": ["rest"]}], dt=1.9) == [("start", 1)]
    assert orders(client, dt=0.2) == [("finish", 1)]


def test_a_wait_ends_by_its_fact(client):
    client.call("load", domain="start.day = false\ngoal.day = true\nactions.wait.until.day = true")
    assert orders(client, add=[{"name": "ann", "agent": True}]) == [("start", 1)]
    assert orders(client, facts={"day": True}) == [("finish", 1)]


@pytest.mark.parametrize(("begin", "number"), [(walking, 1), (acting, 2)])
@pytest.mark.parametrize(
    "change",
    [
        {"remove": ["sword"]},
        {"remove": ["ann"]},
        {"facts": {"alarm": False}},
        {"facts": {"sword.sharp": False}},
        {"update": {"sword": {"facts": {"sharp": False}}}},
        {"update": {"ann": {"goals": []}}},
        {"update": {"ann": {"actions": ["sleep"]}}},
    ],
    ids=str,
)
def test_an_order_is_aborted_and_its_late_report_is_harmless(client, begin, number, change):
    assert orders(begin(client), **change) == [("abort", number)]
    assert orders(client, reports=done(number) + done(99)) == []


def test_a_late_report_does_not_end_the_next_order(client):
    assert orders(acting(client), update={"ann": {"interrupt": "hit"}}) == [
        ("abort", 2),
        ("start", 3),
    ]
    assert orders(client, reports=done(1) + done(2), dt=5) == []


@pytest.mark.parametrize(("begin", "number"), [(walking, 1), (acting, 2)])
def test_a_failure_sends_the_agent_elsewhere_and_why_says_so(client, begin, number):
    axe = {"name": "axe", "tags": "weapon", "position": [30, 0], "facts": {"sharp": True}}
    report = {"id": number, "status": "failed", "why": "a gate is shut"}
    given = begin(client).call("frame", dt=0.1, add=[axe], reports=[report])["orders"]
    assert (given[-1]["order"], given[-1]["target"]) == ("walk", "axe")
    assert "a gate is shut" in client.call("why", agent="ann")["text"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"update": {"ann": {"paused": True}}}, "it is paused"),
        ({"update": {"ann": {"speed": 0}}}, "its speed is 0"),
        ({"update": {"ann": {"interrupt": "hit"}}}, "hit"),
        ({"update": {"sword": {"facts": {"sharp": False}}}}, "sword.sharp changed from True"),
        ({"remove": ["sword"]}, "sword"),
        ({"remove": ["ann"]}, "removed"),
    ],
)
def test_an_aborted_walk_has_its_cause(client, change, why):
    abort = walking(client).call("frame", dt=0.1, **change)["orders"][0]
    assert why in abort["why"]


def test_a_pause_stops_the_walk(client):
    assert orders(walking(client), update={"ann": {"paused": True}}) == [("abort", 1)]
    assert orders(client, update={"ann": {"paused": False}}) == [("walk", 2)]


def test_an_agent_with_a_memory_plans_with_what_it_has_seen(client):
    client.call("load", domain=ARMOURY.replace('pre."{target}.sharp" = true', ""))
    assert orders(client, add=[ANN | {"memory": {"weapon": 2}}]) == []
    assert orders(client, update={"ann": {"sees": ["sword"]}}, dt=1.5) == [("walk", 1)]
    assert orders(client, update={"ann": {"forgets": ["sword"]}}) == [("abort", 1)]


def test_each_agent_has_its_own_needs(client):
    client.call("load", domain="start.hunger = 5\nneeds.hunger = { rate = 1, critical = 90 }")
    client.call("frame", add=[{"name": "ann", "agent": True, "facts": {"hunger": 50}}])
    client.call("frame", add=[{"name": "bob", "agent": True}])
    assert [client.call("inspect", name=n)["facts"]["hunger"] for n in ("ann", "bob")] == [50, 5]


def test_a_frame_sent_as_a_notification_loses_no_order(client):
    client.call("load", domain=ARMOURY)
    frame = {"jsonrpc": "2.0", "method": "frame", "params": {"dt": 0.1, "add": [ANN]}}
    assert client.exchange(json.dumps(frame).encode()) == b""
    assert orders(client) == [("walk", 1)]


def test_a_fault_in_an_update_is_told_and_holds_nobody_up(client):
    copy = "goals.copy.conditions.b = 1\nactions.copy.effects.b.same_as = 'a'\n"
    client.call("load", domain=copy + ARMOURY)
    bob = {"name": "bob", "agent": True, "goals": ["copy"], "facts": {"a": "text"}}
    result = client.ask("frame", dt=0.5, add=[bob, ANN])["result"]
    assert result["faults"][0].startswith("agent 'bob': the fact 'b' is a number")
    assert (result["time"], [order["agent"] for order in result["orders"]]) == (0.5, ["ann"])


@pytest.mark.parametrize(
    ("fault", "start"),
    [
        ({"dt": -1}, "dt: must be from 0 to 60"),
        ({"dt": "0.1"}, "dt: expected a number"),
        ({"remove": ["sword", "sword"]}, "remove[1]: nothing is named 'sword'"),
        ({"add": [ANN]}, "add[0].name: there is already"),
        ({"add": [{"name": "x"}] * 2}, "add[1].name: there is already"),
        ({"add": [{"name": "x", "speed": 1}]}, "add[0].speed: this is for"),
        ({"add": [ANN | {"name": "x", "goals": ["arms"]}]}, "add[0].goals[0]: the domain has no"),
        ({"add": [ANN | {"name": "x", "facts": {"alarm": True}}]}, "add[0].facts.alarm: this fact"),
        ({"add": [{"name": "x", "tags": "weapon", "facts": {"sharp": 1}}]}, "add[0].facts.sharp:"),
        ({"positions": {"sword": [0, 0]}}, "positions: nothing is named 'sword'"),
        ({"positions": {"ann": [1, 2, 3]}}, "positions.ann: points in this world have 2"),
        ({"positions": {"ann": [1, True]}}, "positions.ann: expected a number"),
        ({"positions": {"ann": [1, 1e200]}}, "positions.ann: the number is too large"),
        ({"facts": {"alarm": "yes"}}, "facts.alarm: the fact is a string here but a bool"),
        ({"facts": {"armed": True}}, "facts.armed: agents have 'armed' as their own"),
        ({"facts": {"at": "home"}}, "facts.at: agents have"),
        ({"facts": {"new": 1}, "update": {"ann": {"facts": {"new": 1}}}}, "update.ann.facts.new:"),
        ({"update": {"post": {"paused": True}}}, "update.post.paused: this is only for an agent"),
        ({"update": {"ann": {"facts": {"a": [1]}}}}, "update.ann.facts.a: expected true, false"),
        ({"update": {"ann": {"facts": {"": 1}}}}, 'update.ann.facts."": a name may not be'),
        ({"update": {"ann": {"facts": {"armed": 0}}}}, "update.ann.facts.armed: the fact is a n"),
        ({"reports": [{"id": 1, "status": "ok"}]}, "reports[0].status: expected one of"),
        ({"position": {}}, "position: unknown key; did you mean 'positions'?"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_frame_changes_nothing(client, fault, start):
    before = everything(walking(client))
    sound = {"remove": ["sword"], "add": [{"name": "post"}], "reports": done(1), "dt": 1}
    code, message = client.refusal("frame", **sound | fault)
    assert (code, message[: len(start)]) == (-32602, start)
    assert everything(client) == before
    assert orders(client, positions={"ann": [3, 4]}, reports=done(1)) == [("start", 2)]


def everything(client):
    world = client.call("inspect")
    return world, [client.call("inspect", name=name) for name in world["entities"]]


@pytest.mark.parametrize("wait", [0, 1])
def test_the_first_position_decides_on_two_or_three_numbers(client, wait):
    client.call("load", domain="goal.a = true")
    client.call("frame", dt=wait, add=[{"name": "nowhere"}])
    high = {"add": [{"name": "post"}, {"name": "bird", "position": [0, 0, 9]}]}
    assert ("error" in client.ask("frame", **high)) == bool(wait)
    assert len(client.call("inspect")["entities"]) == (1 if wait else 3)


NAMES = st.sampled_from(["ann", "bob", "sword", "a.b"])
FACTS = st.dictionaries(
    st.sampled_from(["alarm", "armed", "sharp", "b", "ann.b", "bob.b", "a.b.b", "ann.alarm", "at"]),
    st.sampled_from([True, False, False, 1, "x", None]),
    max_size=2,
)
POINTS = st.sampled_from([[0, 0], [3, 4], [3, 4], [1, 2, 3]])
FRAMES = st.fixed_dictionaries(
    {"dt": st.sampled_from([0, 0.1])},
    optional={
        "remove": st.lists(NAMES, max_size=1),
        "add": st.lists(
            st.fixed_dictionaries({"name": NAMES, "agent": st.booleans(), "facts": FACTS}),
            max_size=2,
        ),
        "positions": st.dictionaries(NAMES, POINTS, max_size=1),
        "facts": FACTS,
        "update": st.dictionaries(NAMES, st.fixed_dictionaries({"facts": FACTS}), max_size=2),
        "reports": st.integers(1, 4).map(done),
    },
)


@settings(max_examples=150)
@given(st.lists(FRAMES, max_size=6))
def test_any_frame_is_applied_whole_or_not_at_all(new_client, frames):
    client = walking(new_client())
    for frame in frames:
        before, reply = everything(client), client.ask("frame", **frame)
        if "error" in reply:
            assert reply["error"]["code"] == -32602
            assert everything(client) == before


def test_a_save_keeps_a_pause_a_choice_of_goals_and_a_memory_of_what_is_gone(client):
    client.call("load", domain=ARMOURY.replace('pre."{target}.sharp" = true', ""))
    sees = {"ann": {"sees": ["sword"]}}
    assert orders(client, add=[ANN | {"memory": {"weapon": 2}}], update=sees) == [("walk", 1)]
    orders(client, remove=["sword"], update={"ann": {"paused": True, "actions": ["take"]}})
    before = everything(client)
    restored = client.call("restore", save=as_godot_sends(json.loads(client.call("save")["save"])))
    assert (restored["orders"], restored["misfits"], everything(client)) == ([], [], before)
    assert orders(client, update={"ann": {"paused": False}}) == [("walk", 2)]


def test_a_save_takes_up_what_the_domain_has_gained(client):
    client.call("load", domain=ARMOURY)
    assert orders(client, add=[ANN]) == [("walk", 1)]
    save = client.call("save")["save"]
    client.call("load", domain="actions.conjure.effects.armed = true\n" + ARMOURY)
    client.call("restore", save=save)
    assert client.call("frame", dt=2)["orders"][-1]["action"] == "conjure"
