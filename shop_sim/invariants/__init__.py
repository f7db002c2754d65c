"""What always holds in a shop, checked from the things themselves rather than from the ledger."""

from shop_sim.invariants import checkouts, staff, stock
from shop_sim.shop import Shop


def violations(shop: Shop) -> list[str]:
    """A sentence for each rule that is broken. Ask between updates; it changes nothing."""
    checks = (*stock.CHECKS, *checkouts.CHECKS, *staff.CHECKS)
    return [violation for check in checks for violation in check(shop)]
