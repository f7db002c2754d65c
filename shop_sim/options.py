"""The options that choose a shop, for one day and for an experiment alike."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import attrs
import click

from goap import InputError
from goap.cli import FiniteFloat, WholeNumber
from shop_sim.config.days import MAX_DAYS
from shop_sim.config.footfall import MAX_ARRIVALS
from shop_sim.csv_files.cells import DateOrder
from shop_sim.csv_files.footfall import read_footfall
from shop_sim.csv_files.staffing import read_rota
from shop_sim.settings import MAX_EMPLOYEES, MAX_MINUTES, ShopSettings, read_shop

T = TypeVar("T")

MAX_SCALE = 1000


@attrs.frozen(kw_only=True)
class ShopOptions:
    """What is None is left as the shop file has it."""

    file: str | None
    minutes: float | None
    employees: int | None
    arrivals: float | None
    manager: bool | None
    days: int | None = None
    footfall: str | None = None
    day: str | None = None
    scale: float | None = None
    rota: str | None = None
    dates: DateOrder | None = None

    @functools.cached_property
    def _read(self) -> tuple[ShopSettings, list[Path]]:
        return read_shop(self.file)

    def load(self, saved: ShopSettings | None = None) -> ShopSettings:
        """A save's settings take the place of the default shop's."""
        self._refuse_clashes()
        footfall = None
        if self.footfall is not None:
            scale = 1 if self.scale is None else self.scale
            footfall = read_footfall(self.footfall, day=self.day, scale=scale, dates=self.dates)
        base = saved if saved is not None and self.file is None else self._read[0]
        settings = base.overridden(
            minutes=self.minutes,
            employees=self.employees,
            arrivals=self.arrivals,
            manager=self.manager,
            days=self.days,
            footfall=footfall,
        )
        return settings if self.rota is None else with_rota(settings, self.rota, self.dates)

    def files(self) -> list[Path]:
        return [*self._read[1], *(Path(each) for each in (self.footfall, self.rota) if each)]

    def _refuse_clashes(self) -> None:
        given = {name for name, value in attrs.asdict(self).items() if value is not None}
        for one, other in (("footfall", "arrivals"), ("rota", "employees")):
            if {one, other} <= given:
                raise click.UsageError(f"--{one} takes the place of --{other}; give only one.")
        for name in ("day", "scale"):
            if name in given and "footfall" not in given:
                raise click.UsageError(f"--{name} needs --footfall.")


def with_rota(settings: ShopSettings, file: str, dates: DateOrder | None = None) -> ShopSettings:
    """The settings with this file's rota, which must fit their days."""
    staffed = settings.overridden(rota=read_rota(file, dates=dates))
    try:
        staffed.timetable  # noqa: B018
    except InputError as error:
        raise InputError(error.cause, file=file) from None
    return staffed


def _only_rota(_context: click.Context, _option: object, files: tuple[str, ...]) -> str | None:
    if len(files) > 1:
        raise click.UsageError(
            "give one --rota; to compare, use experiment --vary rota=A.csv,B.csv"
        )
    return next(iter(files), None)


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
    @click.option("--days", type=WholeNumber(1, MAX_DAYS), metavar="N", help="How many to run.")
    @click.option(
        "--footfall", metavar="FILE.csv", help="A time and a count of customers in each row."
    )
    @click.option("--day", metavar="DATE", help="One day of the footfall.")
    @click.option(
        "--scale",
        type=FiniteFloat(0, MAX_SCALE),
        metavar="F",
        help="Multiply the footfall's counts.",
    )
    @click.option(
        "--rota",
        multiple=True,
        callback=_only_rota,
        metavar="FILE.csv",
        help="Who works when: name,day,start,end.",
    )
    @click.option(
        "--dates",
        type=click.Choice(get_args(DateOrder)),
        help="Whether a date such as 01/02/2018 has the day or the month first.",
    )
    @functools.wraps(command)
    def with_options(**given: Any) -> T:
        own = {name: given.pop(name) for name in attrs.fields_dict(ShopOptions)}
        return command(chosen=ShopOptions(**own), **given)

    return with_options
