"""Deliveries."""

from shop_sim.hall import Hall


def add_deliveries(hall: Hall) -> None:
    pass
