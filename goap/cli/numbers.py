"""Number options."""

import math
from typing import Any

import click


class FiniteFloat(click.FloatRange):
    """A `click.FloatRange` that also refuses `nan` and `inf`: `FiniteFloat(0, min_open=True)`."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            number = float(value)
        except ValueError:
            hint = "; use a decimal point and no commas" if "," in value else ""
            self.fail(f"{value!r} is not a number{hint}.", param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value!r} is not a finite number.", param, ctx)
        return super().convert(number, param, ctx)


class WholeNumber(click.IntRange):
    """A `click.IntRange` whose errors speak of a whole number, not of an "integer range"."""

    name = "whole number"
