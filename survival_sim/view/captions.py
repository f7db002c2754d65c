"""The words over a creature, and under its name in the panel."""

from goap import Agent
from goap.view import Label, darker
from survival_sim.body.survivor import Survivor
from survival_sim.land.resources import ResourceNode
from survival_sim.view.palette import INK, RED, WHITE

# The actions and the goal that are drawn in a way of their own.
STRIKE, SHOOT, FLIGHT = "attack_melee", "attack_ranged", "run_away"
AT_FOOD = ("eat", "gather")
SLEEPS = ("sleep", "sleep_rough")
HUNT = "hunt"

_WORDS = {STRIKE: "strike", SHOOT: "shoot"}


def caption(agent: Agent) -> Label | None:
    step = agent.step
    if step is None:
        return None
    if not isinstance(agent, Survivor):
        is_hunting = agent.goal is not None and agent.goal.name == HUNT
        return Label("hunt", colour=INK, rank=1) if is_hunting else None
    words = _WORDS.get(step.name, step.name.replace("_", " "))
    subject = getattr(step.target, "subject", None)
    if step.name in AT_FOOD and isinstance(subject, ResourceNode):
        words += f" {subject.kind_name.replace('_', ' ')}"
    if step.name == FLIGHT:
        return Label(words, colour=darker(RED, 0.1), rank=2)
    return Label(words, colour=WHITE)


def describe(agent: Agent) -> str:
    if not isinstance(agent, Survivor):
        return "A predator"
    traits = f"bravery {agent.bravery:g}, strength {agent.strength:g}, aim {agent.aim:g}"
    return f"{agent.team}: {traits}"


def is_asleep(agent: Agent) -> bool:
    return agent.step is not None and agent.step.name in SLEEPS and not agent.is_walking
