"""The few facts that generated problems are about, and all that can be said of them.

With so few, actions drawn at random often interact, and there are at most 1,200 states.
Every list has its plainest entry first, since that is where Hypothesis shrinks to.
"""

from collections.abc import Iterable

from goap.model import add, at_least, at_most, computed, is_not, less_than, more_than, one_of
from goap.model.conditions import Condition, as_condition
from goap.model.values import Value
from goap.testing.formulas import ValueOf

FLAGS = ("axe", "key", "fire", "fed")
NUMBERS = ("wood", "gold")
PLACE = "room"
ROOMS = ("hall", "yard", "shed")
MOST = 4


def facts(*, numbers: bool, strings: bool) -> dict[str, tuple[Value, ...]]:
    """Each fact with the values that it can take."""
    values: dict[str, tuple[Value, ...]] = dict.fromkeys(FLAGS, (False, True))
    if numbers:
        values |= dict.fromkeys(NUMBERS, tuple(range(MOST + 1)))
    if strings:
        values[PLACE] = ROOMS
    return values


def bounds(names: Iterable[str]) -> dict[str, tuple[float, float]]:
    return {fact: (0, MOST) for fact in names if fact in NUMBERS}


def conditions_met_by(value: Value) -> list[Condition]:
    """Conditions that `value` passes and some other value of its kind fails."""
    conditions = [as_condition(value, "a generated condition")]
    if isinstance(value, str):
        other = ROOMS[ROOMS.index(value) - 1]
        conditions += [is_not(other), one_of(value, other)]
    elif type(value) is int:
        if value > 0:
            conditions += [at_least(value), more_than(value - 1)]
        if value < MOST:
            conditions += [at_most(value), less_than(value + 1)]
    return conditions


def effects_on(fact: str, *, functions: bool) -> list[object]:
    if fact in FLAGS:
        return [True, False]
    if fact == PLACE:
        return list(reversed(ROOMS))
    effects: list[object] = [add(1), add(2), add(-1), add(-2), 0, 3]
    if functions:
        effects += [computed(ValueOf(other), reads=[other]) for other in NUMBERS if other != fact]
    return effects
