"""When goods are delivered, and how much is ordered."""

import re

import attrs

from goap.files import MAX_NAME, require, up_to, within
from shop_sim.config.days import WEEKDAYS
from shop_sim.config.units import HOUR, MILLION, MINUTE

MAX_TIMES = 48
_TIME = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)", re.ASCII)


@attrs.frozen(kw_only=True)
class Deliveries:
    times: tuple[str, ...] = up_to(MAX_TIMES, ())
    """Times of day, such as "07:30". With none, a delivery comes as the doors first open."""
    weekdays: tuple[str, ...] = up_to(len(WEEKDAYS), WEEKDAYS)
    cover: float = within(0, 100, 1.3)
    """Stock is ordered up to this many times a shelf's room plus what should sell until the next
    delivery."""
    order_up_to: dict[str, int] = attrs.Factory(dict)
    """Items by product, in place of the level that `cover` gives."""
    workers: int = within(1, 1000, 2)
    """The most employees of a hall who put goods away at once."""

    def __attrs_post_init__(self) -> None:
        for time in self.times:
            cause = f'expected a time of day such as "07:30", not {time[:MAX_NAME]!r}'
            require(_TIME.fullmatch(time) is not None, "times", cause)
        for day in self.weekdays:
            cause = f"expected one of {', '.join(WEEKDAYS)}, not {day[:MAX_NAME]!r}"
            require(day in WEEKDAYS, "weekdays", cause)
        for product, level in self.order_up_to.items():
            cause = f"must be from 0 to {1000 * MILLION:,}, not {level}"
            require(0 <= level <= 1000 * MILLION, f"order_up_to.{product[:MAX_NAME]}", cause)

    @property
    def seconds_after_midnight(self) -> list[int]:
        clock = (time.split(":") for time in self.times)
        return [int(hours) * HOUR + int(minutes) * MINUTE for hours, minutes in clock]
