"""SelfCheckouts."""

from shop_sim.hall import Hall


def add_self_checkouts(hall: Hall) -> None:
    pass
