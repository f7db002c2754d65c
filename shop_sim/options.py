"""The options that choose a shop, for one day and for an experiment alike."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import attrs
import click

from goap.cli import FiniteFloat, WholeNumber
from shop_sim.settings import MAX_ARRIVALS, MAX_EMPLOYEES, MAX_MINUTES, ShopSettings, read_shop

T = TypeVar("T")


@attrs.frozen(kw_only=True)
class ShopOptions:
    """What is None is left as the shop file has it."""

    file: str | None
    minutes: float | None
    employees: int | None
    arrivals: float | None
    manager: bool | None

    @functools.cached_property
    def _read(self) -> tuple[ShopSettings, list[Path]]:
        return read_shop(self.file)

    def load(self) -> ShopSettings:
        return self._read[0].overridden(
            minutes=self.minutes,
            employees=self.employees,
            arrivals=self.arrivals,
            manager=self.manager,
        )

    def files(self) -> list[Path]:
        return self._read[1]


def shop_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the options to a click command, which gets them as one argument, `chosen`."""

    @click.option("--shop", "file", metavar="FILE", help="A shop of your own, in TOML or JSON.")
    @click.option(
        "--minutes",
        type=FiniteFloat(0, MAX_MINUTES),
        metavar="M",
        help="How long the doors are open. The default shop's are open for 480.",
    )
    @click.option(
        "--employees", type=WholeNumber(0, MAX_EMPLOYEES), metavar="N", help="How many are at work."
    )
    @click.option(
        "--arrivals",
        type=FiniteFloat(0, MAX_ARRIVALS),
        metavar="PER_HOUR",
        help="A constant rate of customers, in place of the hourly profile.",
    )
    @click.option(
        "--manager/--no-manager",
        default=None,
        help="Whether a manager hands out the jobs. By default, as the shop file says.",
    )
    @functools.wraps(command)
    def with_options(**given: Any) -> T:
        own = {name: given.pop(name) for name in attrs.fields_dict(ShopOptions)}
        return command(chosen=ShopOptions(**own), **given)

    return with_options
