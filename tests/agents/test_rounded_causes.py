"""A cause gives a number to few places, but enough to show why the condition fails."""

import pytest

from goap import Agent, Goal, Task, World, at_least


@pytest.mark.parametrize(
    ("fuel", "shown"),
    [(59.312592408, "59.31"), (59.99961234, "59.9996"), (0.000123456, "0.0001"), (7, "7")],
)
def test_a_number_in_a_cause_is_rounded(fuel, shown):
    world, events = World(), []
    world.trace.listen(events.append)
    fly = Task(name="fly", pre={"fuel": at_least(60)}, effects={"away": True})
    world.add(Agent("ann", actions=[fly], goals=Goal("go", {"away": True}), facts={"fuel": fuel}))
    world.update(1)
    (cause,) = [event["cause"] for event in events if event["event"] == "no_plan"]
    assert f"(it is {shown})" in cause
