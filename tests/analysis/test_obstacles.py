from goap import Action, Goal, add, at_least
from goap.agents import ActionFailed, Agent, Entity, MemoryList, Task, World
from goap.analysis.obstacles import obstacles
from goap.analysis.outline import outline
from goap.planners import AStarPlanner

TAKE = Task(name="take", target="axe", keeps="axe")
CHOP = Task(name="chop", pre={"has_axe": True}, effects={"wood": add(1)}, duration=99)
CHAIN = "fire needs chop, which needs has_axe."


def cutter(world, name="ann", actions=(TAKE, CHOP), wood=1, **options):
    goal = Goal("fire", {"wood": at_least(wood)})
    agent = world.add(Agent(name, actions=actions, goals=goal, **options))
    world.update(1)
    return agent


def world_with_axe():
    world = World(seed=1)
    world.add(Entity("axe 1", (0, 0), "axe"))
    return world


def test_a_missing_precondition_is_named():
    assert obstacles(cutter(World(seed=1), actions=[CHOP]), "fire") == (
        "fire needs chop, which needs has_axe; no action sets it.",
    )


def test_whoever_holds_the_tool_is_named():
    world = world_with_axe()
    cutter(world)
    assert obstacles(cutter(world, "bob"), "fire") == (
        f"{CHAIN} take would help, but axe 1 is reserved by ann.",
    )


def test_a_target_that_is_absent_is_told_from_one_that_is_unknown_or_not_offered():
    picky = Task(name="take", target="axe", keeps="axe", targets=lambda agent: ())
    for agent, lack in [
        (cutter(World(seed=1)), "there is no axe"),
        (cutter(world_with_axe(), memory=[MemoryList("axe")]), "ann knows of no axe"),
        (cutter(world_with_axe(), actions=[picky, CHOP]), "its targets() offers no axe for that"),
    ]:
        assert obstacles(agent, "fire") == (f"{CHAIN} take would help, but {lack}.",)


def test_a_target_that_is_left_alone_after_a_failure_is_named():
    def slip(agent, target):
        raise ActionFailed("slipped")

    clumsy = Task(name="take", target="axe", keeps="axe", on_arrive=slip)
    assert obstacles(cutter(world_with_axe(), actions=[clumsy, CHOP]), "fire") == (
        f"{CHAIN} take would help, but it is cooling down after a failure at axe 1.",
    )


def test_a_spent_budget_is_not_taken_for_a_proof():
    gather = Action("gather", effects={"wood": add(1)}, when=lambda state, _: True)
    agent = cutter(World(seed=1), actions=[gather], wood=1e6, planner=AStarPlanner(max_nodes=5))
    assert "spent its budget" in obstacles(agent, "fire")[0]


def test_the_outline_has_one_node_for_all_targets_and_shows_tidying_only_in_the_plan():
    world = world_with_axe()
    world.add(Entity("axe 2", (1, 0), "axe"))
    take = Task(name="take", target="axe", keeps="axe", pre={"has_cup": False})
    drop = Task(name="drop", effects={"has_cup": False}, duration=9)

    def links(name, has_cup):
        graph = outline(cutter(world, name, [take, drop, CHOP], facts={"has_cup": has_cup}))
        assert len(graph.nodes) == 4 and graph.used == set(graph.links)
        return {(tail.names[0], head.names[0]) for tail, head in graph.links}

    assert links("ann", True) == {("drop", "take"), ("take", "chop"), ("chop", "fire")}
    assert links("bob", False) == {("take", "chop"), ("chop", "fire")}
