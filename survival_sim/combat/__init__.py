"""Danger, predators and fighting."""

from survival_sim.combat.threat import RISK_READS, risk

__all__ = ["RISK_READS", "risk"]
