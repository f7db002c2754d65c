"""The settings of self-checkouts. Times are in seconds, and the defaults are plain choices."""

import attrs

from goap.files import within
from shop_sim.config.units import HOUR, MILLION


@attrs.frozen(kw_only=True)
class SelfCheckouts:
    """They apply to the machines that the map marks with "K"."""

    scan_item: float = within(0, HOUR, 6)
    payment: float = within(0, HOUR, 40)
    max_items: int = within(1, MILLION, 15)
    """A larger basket must go to a till."""
    liking: float = within(0, 1, 0.5)
    """The share of customers who prefer a machine to a till that is as quick."""
    preference: float = within(0, HOUR, 90)
    """The most time that anyone would lose in order to pay the way that they prefer."""
    switching: float = within(0, HOUR, 20)
    """The time that the other queue must save, after the walk, for a customer to change to it."""
    help_chance: float = within(0, 1, 0.2)
    """The share of baskets that cannot be paid for until an employee has come."""
    help_time: float = within(0, HOUR, 20)
    help_patience: float = within(0, HOUR, 180)
    """How long a customer waits for that employee, before trying the tills or leaving."""
    help_priority: float = within(1, 1000, 70)
    """On the scale of `Priorities`, with or without a manager."""
    max_helpers: int = within(1, 1000, 2)
    """How many of a hall's employees may be helping at once."""
