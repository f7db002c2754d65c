"""A number that rises with time."""

from __future__ import annotations

import attrs

from goap.model.values import as_amount, as_name, as_number


@attrs.frozen
class Need:
    """`fact` rises by `rate` each second, and is critical once it is above `critical`."""

    fact: str
    rate: float
    critical: float

    def __attrs_post_init__(self) -> None:
        of = f"of need {as_name(self.fact, 'the fact of a need')!r}"
        as_amount(self.rate, f"the rate {of}")
        as_number(self.critical, f"the critical level {of}")

    def turns_critical(self, before: float, after: float) -> bool:
        return before <= self.critical < after
