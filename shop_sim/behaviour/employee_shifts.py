"""What an employee on shifts also wants, and can do.

    Start work      ClockIn
    Take a break    TakeBreak
    Go home         GoHome

Each needs free hands, so the planner first closes the till, or puts goods and tools back.
"""

from goap import Goal, Point, State, Task
from shop_sim.behaviour.employee_actions import FREE_HANDS
from shop_sim.people.employee import Employee

ABOVE_ALL_WORK = 10_000
"""A priority that no shop's `Priorities` reach."""


class InTheBreakRoom(Task):
    target = "break room"
    pre = FREE_HANDS

    def destination(self, employee: Employee, _: object) -> Point:
        return employee.seat


class ClockIn(InTheBreakRoom):
    effects = {"clocked_in": True}

    def time_taken(self, employee: Employee, _: object) -> float:
        return max(0, employee.duty.start - employee.world.time)

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.take_roles(employee.duty.shift.roles)


class TakeBreak(InTheBreakRoom):
    """It lasts as long as the rota says, however late it begins."""

    effects = {"break_due": False}

    def time_taken(self, employee: Employee, _: object) -> float:
        return employee.duty.break_length

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.change_status()


class GoHome(Task):
    target = "door"
    pre = FREE_HANDS
    effects = {"gone_home": True}

    def destination(self, employee: Employee, _: object) -> Point:
        return min(employee.hall.doors, key=employee.distance_to)

    def on_finish(self, employee: Employee, _: object) -> None:
        employee.world.remove(employee)


def shift_actions() -> list[Task]:
    return [ClockIn(), TakeBreak(), GoHome()]


def shift_goals() -> list[Goal]:
    """Of goals with equal priority the first wins."""

    def may_stop(state: State) -> bool:
        return not state["serving_out"]

    def may_leave(state: State) -> bool:
        return state["shift_over"] and may_stop(state)

    return [
        Goal("go home", {"gone_home": True}, ABOVE_ALL_WORK, when=may_leave),
        Goal("start work", {"clocked_in": True}, ABOVE_ALL_WORK, when=may_stop),
        Goal("take a break", {"break_due": False}, ABOVE_ALL_WORK, when=may_stop),
    ]
