"""Where a day that misses the level should have more people, and where more would not help."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import attrs

from shop_sim.config.shifts import Role
from shop_sim.rota.results import Cause, DayResult, Strain
from shop_sim.rota.rules import LATE_SHARE, SLOT, ServiceLevel
from shop_sim.rota.slots import PERIOD, Headcount, Post
from shop_sim.rota.workforce import Workforce

LEAST_TACKLED = 0.4
"""The least share of a day's failures that a repair goes after. A plain choice."""

_ROLE_FOR: dict[Cause, Role] = {
    "late": "serve",
    "queue": "serve",
    "dirt": "clean",
    "bare shelf": "restock",
}


class Trouble(NamedTuple):
    """A half hour in which a role's work fell behind or, with no role, stock ran out."""

    period: int
    role: Role | None


@attrs.frozen(kw_only=True)
class Repair:
    raised: Headcount
    """The new need at the posts that it changes."""
    blame: dict[Trouble, float]
    """From the worst down. 1 is all the failures that the level allows in the day."""
    incurable: dict[Trouble, float]
    """The part of `blame` for which nobody more can be had, or would be of use."""


@attrs.frozen(kw_only=True)
class Repairer:
    workforce: Workforce
    level: ServiceLevel
    opened: Collection[int]
    most_staff: int

    def repair(
        self, results: Sequence[DayResult], strain: Strain, need: Headcount, present: Headcount
    ) -> Repair:
        """Add people to the worst half hours, until those account for the excess of failures."""
        blame = self._blame(results, strain)
        total = sum(blame.values())
        to_tackle = max(total - 1, LEAST_TACKLED * total)
        raised: Headcount = Counter()
        incurable = {}
        for trouble, share in blame.items():
            remedy = self._remedy(trouble, need, present)
            if not remedy:
                incurable[trouble] = share
            elif to_tackle > 0:
                raised |= remedy
                to_tackle -= share
        return Repair(raised=raised, blame=blame, incurable=incurable)

    def _blame(self, results: Sequence[DayResult], strain: Strain) -> dict[Trouble, float]:
        may_be_late = max(1, LATE_SHARE * sum(each.served for each in results))
        may_be_lost = max(1, self.level.max_lost * sum(each.arrived for each in results))
        blame: defaultdict[Trouble, float] = defaultdict(float)
        for result in results:
            for period, cause, customers in result.failures:
                is_late = cause == "late"
                if (strain.wait if is_late else strain.lost) > 1:
                    allowed = may_be_late if is_late else may_be_lost
                    blame[Trouble(period, _ROLE_FOR.get(cause))] += customers / allowed
        return dict(sorted(blame.items(), key=lambda pair: -pair[1]))

    def _remedy(self, trouble: Trouble, need: Headcount, present: Headcount) -> Headcount:
        """More people with the role or, failing that, others who can free those who have it."""
        period, role = trouble
        if role is None:
            return Counter()
        start = period if role == "serve" else period - PERIOD  # dirt and gaps build up slowly
        slots = [slot for slot in range(start, period + PERIOD, SLOT) if slot in self.opened]
        if raised := self._one_step_up([Post(slot, role) for slot in slots], need, present):
            return raised
        members = self.workforce.members or ()
        if any(role in member.roles and len(member.roles) > 1 for member in members):
            posts = [Post(slot) for slot in slots if present[Post(slot, role)]]
            return self._one_step_up(posts, need, present)
        return Counter()

    def _one_step_up(self, posts: Sequence[Post], need: Headcount, present: Headcount) -> Headcount:
        """The step is from the fewest who were there, so a break is covered before all else."""
        fewest = min((present[post] for post in posts), default=0)
        target = min(fewest + max(1, math.floor(fewest / 10)), self.most_staff)
        return Counter(
            {
                post: target
                for post in posts
                if need[post] <= present[post] < target
                and (
                    self.workforce.members is None
                    or len(self.workforce.available_for(post)) >= target
                )
            }
        )
