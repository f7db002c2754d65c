"""Danger, predators and fighting."""

from survival_sim.combat.fighting import Fighting
from survival_sim.combat.threat import risk

__all__ = ["Fighting", "risk"]
