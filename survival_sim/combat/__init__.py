"""Danger, predators and fighting."""

from survival_sim.combat.ballistics import Shot, ShotOutcome
from survival_sim.combat.predator import Predator
from survival_sim.combat.system import CombatSystem
from survival_sim.combat.threat import RISK_READS, risk

__all__ = ["RISK_READS", "CombatSystem", "Predator", "Shot", "ShotOutcome", "risk"]
