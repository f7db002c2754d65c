"""A survival world whose agents eat, drink, sleep, flee and fight by plan."""

from survival_sim.scenario import load_scenario
from survival_sim.simulation import Survival
from survival_sim.survivor import Survivor

__all__ = ["Survival", "Survivor", "load_scenario"]
