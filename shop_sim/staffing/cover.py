"""Moves people between halls, so that breaks and home times leave none without a cashier."""

from collections import Counter
from collections.abc import Sequence

from goap import World
from shop_sim.hall import Hall
from shop_sim.people.employee import Employee

RETRY = 5.0
"""Seconds before asking again for someone who was with a customer. A plain choice."""


class Cover:
    """Shares those who may serve among the halls, in proportion to their doors."""

    saved = ("_is_due", "_review")

    def __init__(self, world: World, halls: Sequence[Hall]) -> None:
        self._world, self._halls = world, halls
        self._is_due = False
        world.keep("cover", self)
        for hall in halls:
            hall.on_staff_change.append(self._review_soon)

    def _review_soon(self, delay: float = 0) -> None:
        if not self._is_due:
            self._is_due = True
            self._world.after(delay, self._review)

    def _review(self) -> None:
        """Moves one person. That is a change of staff, which brings the next review."""
        self._is_due = False
        able = {hall: _able_to_serve(hall) for hall in self._halls}
        counts = Counter({hall: len(employees) for hall, employees in able.items()})
        staff = (each for hall in self._halls for each in hall.employees)
        counts.update(e.next_hall for e in staff if isinstance(e, Employee) and e.next_hall)
        donors = [hall for hall in self._halls if len(able[hall]) > 1]
        if not donors:
            return
        short = min(self._halls, key=lambda hall: counts[hall] / len(hall.doors))
        donor = max(donors, key=lambda hall: (counts[hall] - 1) / len(hall.doors))
        is_fairer = (counts[donor] - 1) / len(donor.doors) >= (counts[short] + 1) / len(short.doors)
        if is_fairer or not counts[short]:
            spare = min(able[donor], key=lambda employee: employee.busyness)
            if spare.job is not None and spare.job.is_in_mid_task(spare):
                self._review_soon(RETRY)
            else:
                spare.send_to(short)


def _able_to_serve(hall: Hall) -> list[Employee]:
    return [e for e in hall.employees if isinstance(e, Employee) and e.may_do(hall.serving)]
