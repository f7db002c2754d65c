"""The cheapest legal shifts that cover a need: set covering, as a mixed-integer program.

One kind of variable counts the shifts worked with each break and set of roles, and covers the
need. Another says who works each shift, and bears the wages and the rules. Keeping breaks apart
from names makes the program several times smaller. What cannot be covered is left short, at a
penalty, so there is always a solution, and it shows where the trouble is.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from shop_sim.config.shifts import ROLES, Role, StaffMember
from shop_sim.config.units import DAY, HOUR
from shop_sim.rota.mip import Program
from shop_sim.rota.rules import SLOT, WEEK
from shop_sim.rota.slots import Assignment, Headcount, Pattern, Post, at_work, heads, on_days
from shop_sim.rota.workforce import Workforce, shifts_by_name

# Plain choices.
GAP = 0.01
"""The share of the need's wages that the solver's search may leave unsaved."""
HANDOVER = 0.02
"""Hours of pay added to each shift, so that of two covers alike the one with fewer shifts wins."""
SHORT_BY_ONE, SHORT_BY_MORE, UNATTENDED = 1, 3, 50
"""The penalties for a slot, each as a number of the dearest shifts."""

_Kind = tuple[tuple[Role, ...], Pattern]
"""Some roles, and a shift without its break."""


def cover(
    need: Headcount,
    opened: Collection[int],
    workforce: Workforce,
    days: range,
    rota: Iterable[Assignment] = (),
) -> list[Assignment]:
    """The rota, with the shifts that start on these days chosen anew.

    Having someone to serve in each of the `opened` slots comes before the rest of the need.
    """
    kept = [each for each in rota if each.pattern.day not in days]
    for week in range(days.start // WEEK, math.ceil(days.stop / WEEK)):
        within = range(max(days.start, week * WEEK), min(days.stop, (week + 1) * WEEK))
        # Night shifts reach into the next day, whose need counts once it has its own shifts.
        reach = range(within.start, within.stop + (within.stop == days.stop))
        kept += _Model(on_days(need, reach), opened, workforce, within, kept).solve()
    return sorted(kept, key=lambda each: (each.pattern[:2], each.member.name))


class _Model:
    def __init__(
        self,
        need: Headcount,
        opened: Collection[int],
        workforce: Workforce,
        days: range,
        kept: Sequence[Assignment],
    ) -> None:
        self._workforce, self._kept, self._program = workforce, kept, Program()
        self._rows_of: defaultdict[Post, list[int]] = defaultdict(list)
        self._balances: dict[_Kind, int] = {}
        self._counts: dict[int, tuple[_Kind, Pattern]] = {}
        self._choices: dict[int, tuple[_Kind, StaffMember]] = {}
        wages = [workforce.wage_of(each) for each in workforce.members or ()] or [workforce.wage]
        self._unit = max(wages) or 1
        """Costs are in hours of the highest wage."""
        hours = heads(on_days(need, days)).total() * SLOT / HOUR
        self._gap = GAP * hours * (min(wages) / self._unit or 1)

        self._add_need(need, opened)
        slots = (post.slot for post in self._rows_of)
        spans = workforce.spans(slots, days, last_start=max(opened) + SLOT)
        if workforce.members is None:
            for span in spans:
                self._add_counts((ROLES, span), self._cost(workforce.wage, span), [])
        own = shifts_by_name(kept)
        for member in workforce.members or ():
            shifts = own.get(member.name, [])
            allowed = [span for span in spans if workforce.can_add(member, shifts, span)]
            self._add_person(member, allowed, workforce.seconds_left(member, shifts, days.start))

    def solve(self) -> list[Assignment]:
        by_span: defaultdict[Pattern, list[int]] = defaultdict(list)
        for variable, ((_, span), _) in self._choices.items():
            by_span[span].append(variable)
        values = self._program.solve(self._gap, families=by_span.values())
        worked: defaultdict[_Kind, list[Pattern]] = defaultdict(list)
        for variable, (kind, pattern) in self._counts.items():
            worked[kind] += [pattern] * values[variable]
        if self._workforce.members is None:
            patterns = (pattern for each in worked.values() for pattern in each)
            return self._workforce.take_on(patterns, self._kept)
        return [
            Assignment(member, worked[kind].pop())
            for variable, (kind, member) in self._choices.items()
            if values[variable]
        ]

    def _add_need(self, need: Headcount, opened: Collection[int]) -> None:
        present, staff = at_work(self._kept), self._workforce.members
        shift = self._workforce.rules.longest / HOUR
        for post, count in need.items():
            if staff is not None:
                count = min(count, len(self._workforce.available_for(post)))
            if count <= present[post]:
                continue
            row = self._program.add_row(at_least=count - present[post])
            self._rows_of[post].append(row)
            self._add_shortfall(row, SHORT_BY_ONE * shift, at_most=1)
            self._add_shortfall(row, SHORT_BY_MORE * shift)
            if post.role == "serve" and post.slot in opened and not present[post]:
                row = self._program.add_row(at_least=1)
                self._rows_of[post].append(row)
                self._add_shortfall(row, UNATTENDED * shift)

    def _add_shortfall(self, row: int, penalty: float, at_most: float = math.inf) -> None:
        self._program.add_variable(penalty, [(row, 1)], at_most=at_most, is_whole=False)

    def _add_counts(self, kind: _Kind, cost: float, weights: list[tuple[int, float]]) -> None:
        roles, span = kind
        for pattern in self._workforce.with_breaks(span):
            rows = (row for post in pattern.posts(roles) for row in self._rows_of.get(post, ()))
            variable = self._program.add_variable(cost, [*weights, *((row, 1) for row in rows)])
            self._counts[variable] = kind, pattern

    def _add_person(self, member: StaffMember, spans: Sequence[Pattern], seconds: float) -> None:
        program = self._program
        hours = program.add_row(at_most=seconds / HOUR)
        exclusive: defaultdict[Pattern, list[int]] = defaultdict(list)
        for clash in _clashes(spans, self._workforce.rules.rest):
            row = program.add_row(at_most=1)
            for span in clash:
                exclusive[span].append(row)
        for span in spans:
            kind = member.roles, span
            if kind not in self._balances:  # as many are worked as are given to someone
                self._balances[kind] = program.add_row(at_least=0, at_most=0)
                self._add_counts(kind, 0, [(self._balances[kind], -1)])
            weights = [(self._balances[kind], 1), (hours, span.length / HOUR)]
            weights += [(row, 1) for row in exclusive[span]]
            cost = self._cost(self._workforce.wage_of(member), span)
            self._choices[program.add_variable(cost, weights, at_most=1)] = kind, member

    def _cost(self, wage: float, span: Pattern) -> float:
        return wage / self._unit * self._workforce.rules.paid_hours(span.length) + HANDOVER


def _clashes(spans: Sequence[Pattern], rest: float) -> Iterable[list[Pattern]]:
    """Sets of shifts of which a person may work only one. Each pair that clashes is in one."""
    by_day: defaultdict[int, list[Pattern]] = defaultdict(list)
    for span in spans:
        by_day[span.day].append(span)
    for day, own in by_day.items():
        yield own
        earlier = [span for span in spans if span.day < day and span.end + rest > day * DAY]
        before: list[Pattern] = []
        for start in sorted({span.start for span in own}, reverse=True):
            too_late = [span for span in earlier if span.end + rest > start]
            if len(too_late) > len(before):  # or else the last set holds this one
                yield [*too_late, *(span for span in own if span.start <= start)]
                before = too_late
