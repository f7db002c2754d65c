"""Whether a rota keeps the rules. It shares no logic with the model that makes rotas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shop_sim.config.shifts import StaffMember
from shop_sim.config.timetable import Duty, Timetable
from shop_sim.config.units import HOUR
from shop_sim.rota.rules import WEEK, ShiftRules


def breaches(
    timetable: Timetable, rules: ShiftRules, staff: Sequence[StaffMember] | None = None
) -> list[str]:
    """A sentence for each broken rule. Without `staff`, anyone may work at any time."""
    members = {member.name: member for member in staff or ()}
    duties_of: dict[str, list[Duty]] = {}
    for duty in timetable.duties:
        duties_of.setdefault(duty.shift.name, []).append(duty)
    found = []
    for name, duties in duties_of.items():
        faults = [*_of_shifts(duties, rules), *_of_rest(duties, rules)]
        if name in members:
            faults += _of_terms(duties, members[name], timetable)
        elif staff is not None:
            faults.append((duties[0], "is not on the staff"))
        for duty, fault in faults:
            day = timetable.calendar.name(duty.day)
            found.append(f"{name}, on day {day} from {duty.shift.hours_text}, {fault}")
    return found


def _of_shifts(duties: Sequence[Duty], rules: ShiftRules) -> Iterator[tuple[Duty, str]]:
    for duty in duties:
        length, pause = duty.end - duty.start, duty.pause
        if not rules.shortest <= length <= rules.longest:
            yield duty, f"works a shift of {length / HOUR:g} hours"
        if length > rules.break_after and rules.break_length:
            if pause is None or pause.end - pause.start < rules.break_length:
                yield duty, "has no full break"
            elif max(pause.start - duty.start, duty.end - pause.end) > rules.break_after:
                yield duty, "works too long without a break"


def _of_rest(duties: Sequence[Duty], rules: ShiftRules) -> Iterator[tuple[Duty, str]]:
    for earlier, duty in pairwise(duties):
        if earlier.day == duty.day:
            yield duty, "has a second shift that day"
        elif duty.start - earlier.end < rules.rest:
            yield duty, "has had too little rest"


def _of_terms(
    duties: Sequence[Duty], member: StaffMember, timetable: Timetable
) -> Iterator[tuple[Duty, str]]:
    hours: Counter[int] = Counter()
    for duty in duties:
        shift, week = duty.shift, duty.day // WEEK
        hours[week] += round(duty.end - duty.start)
        if member.max_hours is not None and hours[week] > round(member.max_hours * HOUR):
            yield duty, f"goes over {member.max_hours:g} hours in the week"
        if not member.is_available(timetable.calendar, duty.day, shift.start, shift.end):
            yield duty, "is not available"
        if not set(shift.roles) <= set(member.roles):
            yield duty, "is given a role that they lack"
        if member.wage is not None and shift.wage != member.wage:
            yield duty, "is not paid their wage"
