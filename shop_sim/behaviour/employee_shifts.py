"""What an employee on shifts also wants, and can do.

    Start work    ClockIn
    Serve         TakeOverTill, in place of TakeTill, if every till is in use
    Go on break   GoOnBreak
    Change halls  ChangeHalls
    Go home       GoHome

Each needs free hands, so the planner first closes the till, or puts goods and tools back.
"""

from goap import Goal, Point, State, Task, Wording
from goap.grid import centre
from shop_sim.behaviour.employee_actions import FREE_HANDS
from shop_sim.hall import Hall
from shop_sim.people.employee import Employee
from shop_sim.people.status import (
    BREAK_DUE,
    CLOCKED_IN,
    GONE_HOME,
    SERVING_OUT,
    SHIFT_OVER,
    WANTED_ELSEWHERE,
)
from shop_sim.store.checkout import Till

ABOVE_ALL_WORK = 10_000
"""A priority that no shop's `Priorities` reach."""
_QUEUE_FIRST = "the queue must be served or handed over first"


class InTheBreakRoom(Task):
    target = "break room"
    pre = FREE_HANDS

    def destination(self, employee: Employee, _: object) -> Point:
        return employee.seat


class ClockIn(InTheBreakRoom):
    wording = Wording("clock in")
    effects = {CLOCKED_IN: True}

    def time_taken(self, employee: Employee, _: object) -> float:
        return max(0, employee.duty.start - employee.world.time)

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.take_roles(employee.duty.shift.roles)


class TakeOverTill(Task):
    """Stand beside a cashier who is serving out, until they hand the till over."""

    wording = Wording("take over {target}", reason="its cashier is due to stop")
    target = "till"
    pre = FREE_HANDS
    until = {"has_till": True}

    def targets(self, employee: Employee) -> list[Till]:
        if "till" in employee.inventory:
            return [employee.till]
        hall = employee.hall
        if not all(till.is_open for till in hall.tills):
            return []
        leaving = (till for till in hall.tills if till.cashier and till.cashier.facts[SERVING_OUT])
        return [till for till in leaving if relief_for(till, hall) in (None, employee)]

    def destination(self, employee: Employee, till: Till) -> Point:
        x, y = till.position
        beside = employee.hall.zone.floor.beside([(int(x), int(y))])
        return centre(beside[0])


def relief_for(till: Till, hall: Hall) -> Employee | None:
    """Whoever has set out to take it over."""
    for worker in hall.serving.workers:
        step = worker.step
        is_coming = step is not None and step.name == TakeOverTill.name and step.target is till
        if is_coming and isinstance(worker, Employee):
            return worker
    return None


class GoOnBreak(InTheBreakRoom):
    """It lasts as long as the rota says, however late it begins."""

    wording = Wording("take a break", going="going to the break room")
    effects = {BREAK_DUE: False}

    def time_taken(self, employee: Employee, _: object) -> float:
        return employee.duty.break_length

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.change_status()


class ChangeHalls(Task):
    """The walk comes with their first job there."""

    pre = FREE_HANDS
    effects = {WANTED_ELSEWHERE: False}

    def on_finish(self, employee: Employee, _: None) -> None:
        employee.join_next_hall()


class GoHome(Task):
    wording = Wording("go home")
    target = "door"
    pre = FREE_HANDS
    effects = {GONE_HOME: True}

    def destination(self, employee: Employee, _: object) -> Point:
        return min(employee.hall.doors, key=employee.distance_to)

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.world.remove(employee)


def shift_actions(hall: Hall) -> list[Task]:
    handing_over = hall.zone.settings.durations.open_till
    return [ClockIn(), TakeOverTill(cost=handing_over), GoOnBreak(), ChangeHalls(), GoHome()]


def _why_stay(employee: Employee) -> str:
    return _QUEUE_FIRST if employee.facts[SHIFT_OVER] else "the shift is not over"


def _why_work_on(employee: Employee) -> str:
    return _QUEUE_FIRST if employee.facts[BREAK_DUE] else "none is due"


def _may_stop(state: State) -> bool:
    return not state[SERVING_OUT]


def _may_leave(state: State) -> bool:
    return state[SHIFT_OVER] and _may_stop(state)


def shift_goals() -> list[Goal]:
    """Of goals with equal priority the first wins."""
    home = Wording("go home", reason="the shift is over", otherwise=_why_stay)
    start = Wording("start work", reason="the shift is starting", otherwise="the shift has begun")
    pause = Wording("take a break", reason="the rota has a break now", otherwise=_why_work_on)
    move = Wording("change halls", reason="another hall is short", otherwise="nobody has asked")
    return [
        Goal("go home", {GONE_HOME: True}, ABOVE_ALL_WORK, when=_may_leave, wording=home),
        Goal("start work", {CLOCKED_IN: True}, ABOVE_ALL_WORK, when=_may_stop, wording=start),
        Goal("go on break", {BREAK_DUE: False}, ABOVE_ALL_WORK, when=_may_stop, wording=pause),
        Goal("change halls", {WANTED_ELSEWHERE: False}, ABOVE_ALL_WORK, wording=move),
    ]
