"""Why a job is given, as a clause that can follow "because"."""

from shop_sim.store.shelves import Shelf

FOR_A_REST = "no work is worth the walk"
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def for_a_till(queueing: int, shopping: int) -> str:
    if queueing:
        return f"{_count(queueing, 'person is', 'people are')} queueing"
    if shopping:
        return f"{_count(shopping, 'shopper is', 'shoppers are')} about to need a till"
    return "one till is always kept open"


def for_a_refill(shelf: Shelf) -> str:
    if not shelf.stock:
        return f"the {shelf.product} shelf is bare"
    return f"the {shelf.product} shelf is down to {_count(shelf.stock, 'item', 'items')}"


def for_cleaning(spills: int) -> str:
    return f"{_count(spills, 'spill is', 'spills are')} on the floor"


def _count(number: int, one: str, many: str) -> str:
    return (
        f"{_NUMBERS[number] if number < len(_NUMBERS) else number} {one if number == 1 else many}"
    )
