"""One person's shifts: when they come in, what falls due, and which of their time is paid."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from goap import World
from goap.agents import Timer
from shop_sim.config.timetable import Duty
from shop_sim.hall import Hall
from shop_sim.people.employee import Employee
from shop_sim.people.status import BREAK_DUE, CLOCKED_IN, SERVING_OUT, SHIFT_OVER, WANTED_ELSEWHERE
from shop_sim.staffing.handover import Handover

Event = tuple[float, Callable[[], object]]


class Attendance:
    """`admit` puts them in the building, `early` seconds before a duty.

    They are paid from its start to its end, less the length of its break, and while serving out.
    """

    saved = (
        *("_world", "_admit", "_handovers", "last_end", "employee"),
        *("_events", "_timer", "_end_of_break"),
        *("_catch_up", "_come_in", "_start", "_call_break", "_finish", "_stopped"),
    )

    def __init__(
        self,
        world: World,
        duties: Sequence[Duty],
        *,
        early: float,
        admit: Callable[[Duty], Employee],
        handovers: Mapping[Hall, Handover],
        employee: Employee | None = None,
    ) -> None:
        self._world, self._admit, self._handovers = world, admit, handovers
        self.last_end = max((duty.end for duty in duties if duty.end < math.inf), default=0)
        self.employee = employee
        """As on their present or last visit. Each visit is a new agent with the same name."""
        self._events = deque(self._timeline(duties, early))
        self._timer: Timer | None = None
        self._end_of_break: Timer | None = None
        self._catch_up()

    @property
    def is_inside(self) -> bool:
        return self.employee is not None and self.employee.in_world

    def cancel(self) -> None:
        """They will work no more of their duties."""
        for timer in (self._timer, self._end_of_break):
            if timer is not None:
                timer.cancel()

    def _timeline(self, duties: Sequence[Duty], early: float) -> Iterator[Event]:
        for duty, following in zip_longest(duties, duties[1:]):
            yield duty.start - early, partial(self._come_in, duty)
            yield duty.start, self._start
            if duty.pause is not None:
                yield duty.pause.start, self._call_break
            if duty.end < math.inf:
                yield duty.end, partial(self._finish, following)

    def _catch_up(self, due: Callable[[], object] | None = None) -> None:
        """Run the events whose time has come, and wait for the next."""
        if due is not None:
            due()
        while self._events:
            time, event = self._events.popleft()
            if time > self._world.time:
                wait = time - self._world.time
                self._timer = self._world.after(wait, partial(self._catch_up, event))
                return
            event()

    def _come_in(self, duty: Duty) -> None:
        employee = self.employee
        if employee is None or not employee.in_world:
            self.employee = self._admit(duty)
            return
        employee.duty = duty
        if employee.facts[SHIFT_OVER]:
            employee.change_status({SHIFT_OVER: False, CLOCKED_IN: False})

    def _start(self) -> None:
        self._set_paid(True)

    def _call_break(self) -> None:
        self._stop_work({BREAK_DUE: True})

    def _finish(self, following: Duty | None) -> None:
        employee = self.employee
        assert employee is not None
        carrying_on = employee.duty.end, employee.roles
        if (
            following
            and (following.start, following.shift.roles) == carrying_on
            and employee.is_on_duty
        ):
            return  # they work straight on
        self._stop_work({SHIFT_OVER: True, BREAK_DUE: False})
        self._set_paid(False)

    def _stop_work(self, facts: dict[str, bool]) -> None:
        employee = self.employee
        if employee is None or not employee.in_world:
            return
        if employee.may_do(employee.hall.serving):
            self._handovers[employee.hall].begin(employee, self._stopped)
            facts[SERVING_OUT] = True
        employee.change_status({**facts, WANTED_ELSEWHERE: False})
        if not employee.facts[SERVING_OUT]:
            self._stopped()

    def _stopped(self) -> None:
        assert self.employee is not None
        if self.employee.facts[BREAK_DUE]:
            self._set_paid(False)
            self._end_of_break = self._world.after(self.employee.duty.break_length, self._start)

    def _set_paid(self, is_paid: bool) -> None:
        if self._end_of_break is not None:
            self._end_of_break.cancel()
        if self.employee is not None and self.employee.in_world:
            self.employee.set_on_the_clock(is_paid)
