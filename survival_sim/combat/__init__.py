"""Danger, predators and fighting."""

from survival_sim.combat.ballistics import Outcome, Shot
from survival_sim.combat.predator import Predator
from survival_sim.combat.system import Fighting
from survival_sim.combat.threat import RISK_READS, risk

__all__ = ["RISK_READS", "Fighting", "Outcome", "Predator", "Shot", "risk"]
