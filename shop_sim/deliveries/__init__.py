"""Goods that arrive at the back door, the work of putting them away, and what runs out."""

from shop_sim.deliveries.supply import Supply

__all__ = ["Supply"]
