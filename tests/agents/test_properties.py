"""Small random worlds, meddled with from outside and from inside hooks."""

from collections import Counter
from contextlib import contextmanager

from hypothesis import given
from hypothesis import strategies as st

from goap import (
    Action,
    ActionFailed,
    Agent,
    CallbackError,
    Entity,
    ExhaustivePlanner,
    Goal,
    Problem,
    Target,
    Task,
)
from tests.agents.watching import new_world

SHARED, OWN = ["lit", "open"], ["fed", "calm", "has_tool"]
AGENTS, THINGS = ["ann", "bob"], {"axe": "tool", "saw": "tool", "till": "till"}
HOOKS = ["on_start", "on_arrive", "on_update", "on_finish", "on_abort"]
TICK = 1 / 60
RETRY = 0.5
SETTLING = 2.5  # longer than the retry time, the rethink period and the pause after an error

facts = st.sampled_from(SHARED + OWN)
agents, things = st.sampled_from(AGENTS), st.sampled_from(list(THINGS))
points = st.tuples(st.integers(0, 3), st.integers(0, 1))
task_names, goal_names = st.sampled_from("abcd"), st.sampled_from("xyz")


def tables(least, most):
    return st.dictionaries(facts, st.booleans(), min_size=least, max_size=most)


goals = st.builds(Goal, goal_names, tables(1, 2), st.integers(0, 2), repeat=st.booleans())
plain_tasks = st.builds(
    lambda aim, **settings: {**aim, **settings},
    st.sampled_from(
        [
            {},
            {"target": "till"},
            {"target": "till", "reserves": True},
            {"target": "tool", "reserves": True},
            {"target": "tool", "keeps": "tool"},
            {"until": {"lit": True}, "patience": 1},
        ]
    ),
    name=task_names,
    pre=tables(0, 1),
    effects=tables(1, 2),
    cost=st.integers(0, 3),
    duration=st.sampled_from([0, 0.3, 1]),
    interruptible=st.booleans(),
)
meddlings = st.one_of(
    st.tuples(st.just("set_fact"), agents, facts, st.booleans()),
    st.tuples(st.sampled_from(["toggle", "replace"]), agents | things),
    st.tuples(st.just("move"), agents | things, points),
    st.tuples(st.sampled_from(["add_goal", "push_goal"]), agents, goals),
    st.tuples(st.just("remove_goal"), agents, goal_names),
    st.tuples(st.just("add_task"), agents, plain_tasks),
    st.tuples(st.just("remove_task"), agents, task_names),
    st.tuples(st.just("call"), agents, st.sampled_from(["interrupt", "reconsider", "finish_step"])),
)
failures = st.sampled_from([("fail", ActionFailed), ("fail", ZeroDivisionError)])
hooks = st.dictionaries(
    st.sampled_from(HOOKS), st.lists(meddlings | failures, min_size=1, max_size=2), max_size=2
)
tasks = st.builds(lambda task, hooks: {**task, "hooks": hooks}, plain_tasks, hooks)
casts = st.tuples(
    st.lists(tasks, min_size=2, max_size=4), st.lists(goals, min_size=1, max_size=3), tables(0, 3)
)
scripts = st.lists(st.tuples(meddlings, st.sampled_from([0, 1, 10, 45])), max_size=10)
budgets = st.sampled_from([None, None, 1, 5])


class Sandbox:
    def __init__(self, cast, budget):
        task_settings, goals, start = cast
        self.world = new_world(facts=dict.fromkeys(SHARED, False), nodes_per_tick=budget)
        self.hooks_meddle = True
        self.under_way, self.events_in_tick = {}, Counter()
        self.faults = []
        self.world.trace.listen(self.watch)
        self.named = {name: Entity(name, (1, 1), tag) for name, tag in THINGS.items()}
        self.named |= {name: Agent(name, speed=4) for name in AGENTS}
        for entity in self.named.values():
            self.world.add(entity)
        for name in AGENTS:
            for settings in task_settings:
                self.add_task(name, settings)
            for goal in goals:
                self.add_goal(name, goal)
            for fact, value in start.items():
                self.set_fact(name, fact, value)

    def watch(self, event):
        self.events_in_tick[event["t"]] += 1
        if self.events_in_tick[event["t"]] > 300:
            raise SystemExit("time has stopped")  # no handler in the agents catches this
        agent, step = event["agent"], (event.get("action"), event.get("target"))
        if event["event"] == "start":
            if agent in self.under_way:
                self.faults.append(f"started during another step: {event}")
            self.under_way[agent] = step
        elif event["event"] in ("finish", "abort") and self.under_way.pop(agent, None) != step:
            self.faults.append(f"ended but not under way: {event}")

    # Meddling

    def meddle(self, meddling):
        getattr(self, meddling[0])(*meddling[1:])

    def set_fact(self, name, fact, value):
        (self.world if fact in SHARED else self.named[name]).facts[fact] = value

    def toggle(self, name):
        (self.world.remove if name in self.world else self.world.add)(self.named[name])

    def replace(self, name):
        self.toggle(name)
        self.toggle(name)

    def move(self, name, point):
        self.named[name].position = point

    def add_goal(self, name, goal):
        self.named[name].goals.add(goal)

    def push_goal(self, name, goal):
        self.named[name].goals.push(Goal(f"sub_{goal.name}", goal.conditions))

    def remove_goal(self, name, goal):
        if goal in self.named[name].goals:
            self.named[name].goals.remove(goal)

    def add_task(self, name, settings):
        settings = dict(settings)
        for hook, meddlings in settings.pop("hooks", {}).items():
            settings[hook] = lambda *_, meddlings=meddlings: self.run_hook(meddlings)
        self.named[name].actions.add(Task(**settings, retry_after=RETRY))

    def remove_task(self, name, task):
        if task in self.named[name].actions:
            self.named[name].actions.remove(task)

    def call(self, name, method):
        getattr(self.named[name], method)()

    def fail(self, error):
        raise error("on purpose")

    def run_hook(self, meddlings):
        for meddling in meddlings if self.hooks_meddle else ():
            self.meddle(meddling)

    # Running

    def play(self, script, *, ticks_per_update):
        self.run(5, ticks_per_update)
        for meddling, ticks in script:
            with only_deliberate_errors():
                self.meddle(meddling)
            self.run(ticks, ticks_per_update)
            yield

    def run(self, ticks, ticks_per_update=1000):
        end = self.world._clock.tick + ticks
        for done in range(0, ticks, ticks_per_update):
            seconds = min(ticks_per_update, ticks - done) * TICK
            while True:
                with only_deliberate_errors():
                    self.world.update(seconds)
                    break
                seconds = 0
        assert self.world._clock.tick == end

    # Checking

    def check_steps(self):
        assert not self.faults
        for name in AGENTS:
            assert (self.named[name].step is not None) == (name in self.under_way)
            assert name in self.world or name not in self.under_way

    def check_reservations(self):
        reservations = self.world.reservations
        for name in AGENTS:
            agent = self.named[name]
            expected = set(agent.inventory.values())
            running = agent._Agent__controller.step
            if running is not None and (running.task.reserves or running.task.keeps):
                expected.add(running.target)
            assert set(reservations.held_by(agent)) == expected
            assert all(thing in self.world for thing in expected)
            assert "tool" not in agent.inventory or agent.facts["has_tool"]
        assert all(len(reservations.holders(self.named[name])) <= 1 for name in THINGS)

    def fresh_plan(self, agent):
        """Plan with the reference planner, from nothing that the agent has worked out."""
        actions = []
        for task in agent.actions:
            effects = {**task.effects, **task.until, **({"has_tool": True} if task.keeps else {})}
            if task.target is None:
                actions.append(Action(task.name, task.pre, effects))
            for thing in self.world.tagged(task.target):
                if self.world.reservations.is_turn_of(thing, agent) or not (
                    task.reserves or task.keeps
                ):
                    place = Target(thing.name, thing.position)
                    actions.append(Action(task.name, task.pre, effects, target=place))
        state = {**self.world.facts, **agent.facts}
        due = {goal.name for goal in agent.snapshot().goals if goal.priority is not None}
        goals = [goal for goal in agent.goals if goal.name in due]
        return ExhaustivePlanner().plan(Problem(state, goals, actions))


@contextmanager
def only_deliberate_errors():
    try:
        yield
    except CallbackError as error:
        if not str(error).endswith("on purpose"):
            raise


@given(casts, scripts, budgets)
def test_steps_and_reservations_stay_in_order(cast, script, budget):
    box = Sandbox(cast, budget)
    for _ in box.play(script, ticks_per_update=1000):
        box.check_steps()
    box.hooks_meddle = False
    box.run(70)
    box.check_steps()
    box.check_reservations()
    for agent in box.world.agents:
        box.world.remove(agent)
    box.check_steps()
    box.check_reservations()
    assert not box.world._runtime.events._listeners


@given(casts, scripts, budgets)
def test_an_agent_never_sleeps_through_a_plan(cast, script, budget):
    box = Sandbox(cast, budget)
    list(box.play(script, ticks_per_update=1000))
    box.hooks_meddle = False
    starts = Counter()
    box.world.trace.listen(lambda e: starts.update([e["agent"]] if "action" in e else []))
    neglectful = set(box.world.agents)
    for _ in range(round(SETTLING / TICK)):
        box.run(1)
        neglectful = {a for a in neglectful if not a.step and not starts[a.name]}
        neglectful = {a for a in neglectful if (found := box.fresh_plan(a)) and found.steps}
        if not neglectful:
            break
    assert not neglectful


@given(casts, scripts, budgets)
def test_the_run_depends_neither_on_how_time_is_cut_nor_on_being_watched(cast, script, budget):
    whole, cut = Sandbox(cast, budget), Sandbox(cast, budget)
    list(whole.play(script, ticks_per_update=1000))
    for _ in cut.play(script, ticks_per_update=3):
        for agent in cut.world.agents:
            agent.snapshot()
    assert whole.world.trace.tail == cut.world.trace.tail
