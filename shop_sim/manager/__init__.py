"""A planner above the employees, which hands out the work that is worth the most money."""

from shop_sim.manager.dispatcher import Manager, Order

__all__ = ["Manager", "Order"]
