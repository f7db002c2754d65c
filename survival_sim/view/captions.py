"""The words over a creature, and under its name in the panel."""

from collections.abc import Mapping

from goap import Agent
from goap.view import Label, darker
from survival_sim.body.survivor import Survivor
from survival_sim.land.resources import ResourceNode
from survival_sim.team.team import Team
from survival_sim.view.palette import INK, RED, WHITE

# The actions and the goal that are drawn in a way of their own.
STRIKE, SHOOT, FLIGHT = "attack_melee", "attack_ranged", "run_away"
AT_FOOD = ("eat", "gather")
SLEEPS = ("sleep", "sleep_rough")
TRY = "try_"  # the start of the name of each
HUNT = "hunt"

# For the actions whose names would not do as they are.
WORDS = {
    STRIKE: "strike",
    SHOOT: "shoot",
    "stand_ground": "take aim",
    "stand_off": "stalk",
    "reconnoitre": "scout",
}


def caption(agent: Agent, *, is_named: bool) -> Label | None:
    step = agent.step
    if step is None:
        return None
    if not isinstance(agent, Survivor):
        is_hunting = agent.goal is not None and agent.goal.name == HUNT
        return Label("hunt", colour=INK, rank=1) if is_hunting else None
    words, subject = WORDS.get(step.name, step.name), getattr(step.target, "subject", None)
    if isinstance(subject, ResourceNode):
        if step.name in AT_FOOD:
            words += f" {subject.kind_name}"
        elif step.name.startswith(TRY):
            words = f"try {subject.kind_name}"
    words = f"{agent.name}: " * is_named + words.replace("_", " ")
    if step.name == FLIGHT:
        return Label(words, colour=darker(RED, 0.1), rank=2)
    return Label(words, colour=WHITE)


def describe(agent: Agent, teams: Mapping[str, Team]) -> str:
    if not isinstance(agent, Survivor):
        return "A predator"
    traits = f"bravery {agent.bravery:g}, strength {agent.strength:g}, aim {agent.aim:g}"
    role = "leader" if is_leader(agent, teams.get(agent.team)) else agent.team
    return f"{role}: {traits}"


def is_leader(survivor: Survivor, team: Team | None) -> bool:
    return team is not None and team.leader is survivor


def is_obeying(survivor: Survivor, team: Team | None) -> bool:
    """An order that it holds, but has put after a need of its own, does not count."""
    order, goal = team.orders.get(survivor) if team else None, survivor.goal
    return order is not None and goal is not None and goal.name == order.goal.name


def is_asleep(agent: Agent) -> bool:
    return agent.step is not None and agent.step.name in SLEEPS and not agent.is_walking
