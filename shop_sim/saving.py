"""The names by which a save knows the shop's parts. Each part lists its own state in `saved`."""

from collections.abc import Sequence

from goap import World
from goap.agents import keep_all
from shop_sim.arrivals import Shopper
from shop_sim.config.shifts import Shift
from shop_sim.config.timetable import Duty, Span
from shop_sim.hall import Hall
from shop_sim.manager.dispatcher import Order
from shop_sim.staffing.attendance import Attendance
from shop_sim.staffing.handover import Leaver
from shop_sim.store.periods import Tally

_MADE_IN_PLAY = Attendance, Duty, Leaver, Order, Shift, Shopper, Span, Tally


def keep_parts(world: World, halls: Sequence[Hall], *parts: object) -> None:
    keep_all(world, *parts, *_MADE_IN_PLAY)
    for hall in halls:
        named: dict[str, object] = {"hall": hall, "room": hall.zone.standing}
        # Halls have actions and goals of the same names, and anyone may be in any hall.
        for kind in ("employee_actions", "employee_goals", "customer_actions", "customer_goals"):
            named |= {f"{kind}/{name}": each for name, each in getattr(hall, kind).items()}
        for name, thing in named.items():
            world.keep(hall.zone.own(name), thing)
