"""When deliveries come, in seconds from the start of a run."""

from shop_sim.config.units import DAY
from shop_sim.settings import ShopSettings


def delivery_times(settings: ShopSettings) -> list[float]:
    """In order, on days that the shop opens. One due before the run starts is there at its start.

    A single day with no footfall and no stated times trades on its opening stock alone.
    """
    deliveries, timetable = settings.deliveries, settings.timetable
    if settings.days == 1 and settings.footfall is None and not deliveries.times:
        return []
    opens = {timetable.day_at(start): start for start, _ in reversed(timetable.openings)}
    times: set[float] = set()
    for day in timetable.open_days:
        if timetable.calendar.weekday(day) in deliveries.weekdays:
            midnight = day * DAY - timetable.origin
            stated = [max(0, midnight + time) for time in deliveries.seconds_after_midnight]
            times.update(stated or [opens.get(day, midnight)])
    return sorted(time for time in times if time < settings.closing_time)
