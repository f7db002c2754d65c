"""One game of guards decides alike in process, through `goap serve`, and across a save."""

import json
import math

import pytest

from goap import Agent, EngineNavigator, Entity, Task, World, load_domain

DOMAIN = """
start.alarm = false
goals.patrol = { conditions = { looked = true, reported = true }, repeat = true }
goals.fight = { conditions = { alarm = false }, priority = 5 }
actions.look = { target = "post", duration = 0.5, chance = 0.6, effects.looked = true }
actions.report = { target = "desk", duration = 0.3, reserves = true, effects.reported = true }
[actions.take]
target = "weapon"
duration = 0.4
reserves = true
pre."{target}.free" = true
effects = { armed = true, "{target}.free" = false }
[actions.attack]
target = "intruder"
reach = 1
duration = 0.6
pre.armed = true
effects.alarm = false
"""
DT, FRAMES, SPEED, SEED = 0.1, 130, 4, 5
THINGS = [
    {"name": "gate", "tags": ["post"], "position": [5, 0, 0]},
    {"name": "tower", "tags": ["post"], "position": [0, 4, 2]},
    {"name": "desk", "tags": ["desk"], "position": [1, 1, 0]},
    *(
        {"name": name, "tags": ["weapon"], "position": [x, -5, 0], "facts": {"free": True}}
        for name, x in (("sword", 0), ("axe", 5), ("pike", -6))
    ),
]
GUARDS = [
    {"name": name, "agent": True, "position": [x, 0, 0], "speed": SPEED}
    for name, x in (("ann", 0), ("bob", 3))
]
THIEF = {"name": "thief", "tags": ["intruder"], "position": [9, 3, 0]}
SCRIPT = {
    0: {"add": THINGS + GUARDS},
    40: {"add": [THIEF], "facts": {"alarm": True}},
    44: {"remove": ["sword"]},
}


class InProcess:
    """The same frames and orders, written against the Python API with no part of the server."""

    def __init__(self, path):
        hooks = {"on_arrive": self.start, "on_abort": self.abort}
        names = "look", "report", "take", "attack"
        self.domain = load_domain(path, [Task(name=name, **hooks) for name in names])
        navigator = EngineNavigator(move=self.move, stop=self.abort)
        self.world = World(SEED, facts=self.domain.start, navigator=navigator)
        self.orders, self.events, self.handles = [], [], {}
        self.world.trace.listen(self.events.append)

    def order(self, order, agent, **details):
        self.orders.append({"order": order, "id": agent.name, "agent": agent.name, **details})

    def move(self, agent, goal, reach):
        self.handles[agent.name] = agent.arrived, agent.blocked
        self.order("walk", agent, to=goal, reach=reach, target=agent.step.target.name)

    def start(self, agent, target):
        handle = agent.hold_step()
        self.handles[agent.name] = handle.finish, handle.fail
        self.order("start", agent, duration=agent.step.duration, elapsed=0)

    def abort(self, agent, *_):
        self.order("abort", agent)

    def call(self, _, dt, positions, reports, add=(), remove=(), facts=()):
        world, mind = self.world, {"actions": self.domain.actions, "goals": self.domain.goals}
        for name in remove:
            world.remove(world[name])
        for entity in map(dict, add):
            is_agent = entity.pop("agent", False)
            world.add(Agent(**entity, **mind) if is_agent else Entity(**entity))
        for name, position in positions.items():
            world[name].position = position
        world.facts.update(facts)
        for report in reports:
            succeed, fail = self.handles[report["id"]]
            succeed() if report["status"] == "done" else fail(report["why"])
        world.update(dt)
        news = json.loads(json.dumps({"orders": self.orders, "events": self.events}))
        self.orders.clear()
        self.events.clear()
        return news


class Engine:
    """Bodies that walk in straight lines. The way to the tower is shut for a while."""

    def __init__(self, client):
        self.client, self.frame, self.events, self.orders = client, 0, [], {}
        self.bodies = {guard["name"]: guard["position"] for guard in GUARDS}

    def run_to(self, last):
        while self.frame < last:
            reports = [report for order in [*self.orders.values()] if (report := self.obey(order))]
            if self.frame > 40:
                self.bodies["thief"] = [9, 3 + (self.frame - 40) / 16, 0]
            changes = {"positions": self.bodies, "reports": reports, **SCRIPT.get(self.frame, {})}
            self.take(self.client.call("frame", dt=DT, **changes))
            self.frame += 1
        return self

    def take(self, news):
        self.events += news.get("events", ())
        for order in news["orders"]:
            if order["order"] == "start":  # this engine counts whole frames
                order["elapsed"] = int(order["elapsed"] / DT + 0.01) * DT
            if order["order"] in ("walk", "start"):
                self.orders[order["id"]] = order
            else:
                self.orders.pop(order["id"], None)

    def obey(self, order):
        report = {"id": order["id"], "status": "done"}
        if order["order"] == "start":
            order["elapsed"] += DT
            if order["elapsed"] < order["duration"] + DT / 4:
                return None
        elif order["target"] == "tower" and self.frame < 30:
            report.update(status="failed", why="the stairs are shut")
        else:
            here, there = self.bodies[order["agent"]], order["to"]
            share = min(1, SPEED * DT / (math.dist(here, there) or 1))
            here = [a + (b - a) * share for a, b in zip(here, there, strict=True)]
            self.bodies[order["agent"]] = here
            if math.dist(here, there) > order["reach"] + 1e-9:
                return None
        del self.orders[order["id"]]
        return report


def loaded(client, domain=DOMAIN):
    client.call("load", domain=domain, seed=SEED, trace=True)
    return client


@pytest.fixture(scope="module")
def decisions(tmp_path_factory):
    path = tmp_path_factory.mktemp("guards") / "guards.toml"
    path.write_text(DOMAIN)
    return Engine(InProcess(path)).run_to(FRAMES).events


def test_the_game_has_something_of_everything(decisions):
    finished = {event["action"] for event in decisions if event["event"] == "finish"}
    causes = {event["cause"] for event in decisions if event["event"] == "abort"}
    assert finished == {"look", "report", "take", "attack"}
    assert causes >= {"it missed", "the stairs are shut", "sword is gone"}


def test_the_same_decisions_through_the_server(decisions, start_server):
    assert Engine(loaded(start_server().client)).run_to(FRAMES).events == decisions


def moved_to(engine, client):
    news = client.call("restore", save=engine.client.call("save")["save"])
    engine.client, engine.orders = client, {}
    engine.take(news)
    return news


def test_the_same_decisions_after_a_move_to_another_server(decisions, start_server):
    engine = Engine(loaded(start_server().client)).run_to(42)
    news = moved_to(engine, loaded(start_server().client))
    assert news["positions"].items() >= engine.bodies.items()
    assert news["misfits"] == []
    assert engine.run_to(FRAMES).events == decisions


def test_the_same_decisions_whenever_it_is_saved(decisions, client):
    engine = Engine(loaded(client))
    for frame in range(1, FRAMES, 7):
        moved_to(engine.run_to(frame), client)
    assert engine.run_to(FRAMES).events == decisions


def until_an_action(client):
    engine = Engine(loaded(client))
    while not (started := [o for o in engine.orders.values() if o["order"] == "start"]):
        engine.run_to(engine.frame + 1)
    return engine, started[0]


def test_a_report_from_before_a_restore_is_ignored(client):
    engine, order = until_an_action(client)
    moved_to(engine, client)
    late = {"id": order["id"], "status": "failed"}
    assert client.call("frame", dt=DT, reports=[late])["orders"] == []


def test_a_report_that_no_tick_has_acted_on_is_saved(client):
    engine, order = until_an_action(client)
    client.call("frame", reports=[{"id": order["id"], "status": "failed", "why": "it broke"}])
    moved_to(engine, client)
    assert client.call("frame", dt=DT)["orders"][0]["why"] == "it broke"


def test_a_save_loads_after_the_action_under_way_is_renamed(client, new_client):
    engine, order = until_an_action(client)
    changed = DOMAIN.replace(f"actions.{order['action']} ", "actions.other ")
    assert moved_to(engine, loaded(new_client(), changed))["misfits"]
    engine.events.clear()
    assert "other" in {e["action"] for e in engine.run_to(40).events if e["event"] == "finish"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "[" * 100_000,
        lambda text: None,
        lambda text: json.loads(text) | {"format": 2},
        lambda text: json.loads(text) | {"world": {}},
        lambda text: json.loads(text) | {"added": []},
        lambda text: text.replace('"agent":true', '"agent":false'),
    ],
)
def test_a_damaged_save_leaves_the_game_running(decisions, client, damage):
    engine = Engine(loaded(client)).run_to(42)
    code, message = client.refusal("restore", save=damage(client.call("save")["save"]))
    assert (code, message[:4]) == (-32602, "save")
    assert engine.run_to(FRAMES).events == decisions
