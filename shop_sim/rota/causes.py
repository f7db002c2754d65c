"""Saying why no rota can keep the level: the day, the hour and the cause."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import attrs

from goap import GoapError
from shop_sim.config.shifts import StaffMember
from shop_sim.config.units import DAY, HOUR, clock_text
from shop_sim.rota.capacity import Capacity
from shop_sim.rota.repair import Repair, Trouble
from shop_sim.rota.results import DayResult, strain
from shop_sim.rota.rules import SLOT, ServiceLevel
from shop_sim.rota.slots import PERIOD, Assignment, Post, at_work
from shop_sim.rota.workforce import Workforce, shifts_by_name

_MOST_NAMES = 4
_BUSY = 0.5
"""The share of the tills' time above which more tills would shorten the queue. A plain choice."""


class NoRotaError(GoapError):
    """No rota was found that keeps the level. `cause` is a few fixed words, for programs."""

    def __init__(self, day: str, time: str, cause: str, detail: str) -> None:
        super().__init__(f"No rota keeps the level on day {day} at {time}: {cause}; {detail}.")
        self.day, self.time, self.cause, self.detail = day, time, cause, detail

    def as_data(self) -> dict[str, str]:
        return {"day": self.day, "time": self.time, "cause": self.cause, "detail": self.detail}


@attrs.frozen(kw_only=True)
class Explainer:
    workforce: Workforce
    level: ServiceLevel
    capacity: Capacity
    rates: Mapping[int, float]

    def unattended(self, slot: int, rota: Sequence[Assignment]) -> NoRotaError:
        """For a time when the doors are open, and nobody can be there to serve."""
        return self._error(slot, *self._why_nobody_more(Post(slot, "serve"), rota))

    def missed(
        self, results: Sequence[DayResult], repair: Repair, rota: Sequence[Assignment]
    ) -> NoRotaError:
        """For a day that repairs have not brought up to the level."""
        blame = repair.incurable or repair.blame
        by_role = {role: sum(n for t, n in blame.items() if t.role == role) for _, role in blame}
        role = max(by_role, key=by_role.__getitem__)
        troubles = [trouble for trouble in blame if trouble.role == role]
        if role == "serve":
            trouble = troubles[0]
        else:  # it only gets worse, so the time that matters is when it began
            trouble = min(t for t in troubles if blame[t] >= blame[troubles[0]] / 4)
        slots = [s for s in range(trouble.period, trouble.period + PERIOD, SLOT) if s in self.rates]
        present = at_work(rota)
        slot = min(slots, key=lambda each: present[Post(each, role)])
        if role is None:
            products = sorted({name for result in results for name in result.sold_out})
            cause, detail = "stock runs out", f"there is no {_listed(products, 'or')} left"
        elif present[Post(slot, role)] >= self._most_of_use(trouble, present[Post(slot)]):
            cause, detail = self._why_more_are_no_help(Post(slot, role), present[Post(slot)])
        elif not repair.incurable:
            cause, detail = "repairs ran out", "each added people, but the level was still missed"
        else:
            cause, detail = self._why_nobody_more(Post(slot, role), rota)
        return self._error(slot, cause, f"{detail}. {self._outcome(results)}")

    def _most_of_use(self, trouble: Trouble, staff: int) -> int:
        is_full = trouble.role == "serve" and staff >= self.capacity.most_staff
        return self.capacity.tills if is_full else self.capacity.most_staff

    def _why_more_are_no_help(self, post: Post, staff: int) -> tuple[str, str]:
        rate, tills = self.rates[post.slot], self.capacity.tills
        if post.role == "serve" and self.capacity.load(rate) >= _BUSY * tills:
            has = f"{tills} till{'s' * (tills != 1)}"
            return "too few tills", f"{rate:,.0f} customers an hour come to {has}"
        trouble = {"serve": "customers wait", "clean": "the floor is dirty"}
        what = trouble.get(post.role or "", "shelves are bare")
        return "more staff do not help", f"{what} even with {staff} at work"

    def _why_nobody_more(self, post: Post, rota: Sequence[Assignment]) -> tuple[str, str]:
        workforce, own = self.workforce, shifts_by_name(rota)
        busy = {each.member for each in rota if post in each.pattern.posts(each.member.roles)}
        able = workforce.available_for(post)
        spare = [member for member in able if member not in busy]
        rate, tills = self.rates[post.slot], self.capacity.tills
        if post.role == "serve" and len(busy) >= tills and self.capacity.load(rate) >= tills:
            return self._why_more_are_no_help(post, len(busy))
        if workforce.members is None:
            return "no legal shift", "none that the rules allow covers that time"
        if not spare:
            besides = f" besides {_names(able)}" if able else ""
            if len(workforce.available_for(Post(post.slot))) > len(able):
                return "no one with the role", f"nobody available then can {post.role}{besides}"
            return "nobody available", f"nobody{besides} can work then"

        def is_used_up(member: StaffMember) -> bool:
            """They can neither make that day's shift reach the slot, nor work a new one."""
            shifts = own.get(member.name, [])
            today = [each for each in shifts if each.day == post.day]
            reach = [max(each.start - post.slot, post.slot + SLOT - each.end) for each in today]
            wanted = min(reach, default=workforce.rules.lengths[0])
            return workforce.seconds_left(member, shifts, post.day) < wanted

        if used_up := list(filter(is_used_up, spare)):
            return "hours used up", f"max_hours leaves too few for {_names(used_up)}"
        hours = f"{workforce.rules.shortest / HOUR:g} to {workforce.rules.longest / HOUR:g} hours"
        rules = f"one shift a day of {hours}, with its break and the rest after it"
        return "nobody available", f"{_names(spare)} cannot also cover this within {rules}"

    def _outcome(self, results: Sequence[DayResult]) -> str:
        level, faults = self.level, []
        missed = strain(results, level)
        if missed.wait > 1:
            wait = fmean(each.p95_wait for each in results)
            faults.append(f"a p95 wait of {wait:,.0f} s (limit {level.p95_wait:g})")
        if missed.lost > 1:
            lost = fmean(each.lost_share for each in results)
            faults.append(f"{lost:.1%} of customers lost (limit {level.max_lost * 100:g}%)")
        return f"The last rota tried had {' and '.join(faults)} that day"

    def _error(self, slot: int, cause: str, detail: str) -> NoRotaError:
        day = self.workforce.calendar.name(slot // DAY)
        return NoRotaError(day, clock_text(slot), cause, detail)


def _names(members: Sequence[StaffMember]) -> str:
    return _listed([member.name for member in members], "and")


def _listed(names: Sequence[str], joint: str) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} others"]
    return f" {joint} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
