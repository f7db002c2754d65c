"""The names of the laws, and the failure that carries one."""

from enum import StrEnum


class Law(StrEnum):
    OFFER = "offer"
    PRECONDITIONS = "preconditions"
    REACH = "reach"
    EFFECTS = "effects"
    NO_PLAN = "no plan"
    RESERVATIONS = "reservations"
    IDLENESS = "idleness"
    CHASES = "chases"
    TURNS = "turns"
    PAUSE = "pause"


class BrokenLaw(AssertionError):
    def __init__(self, law: Law, how: str) -> None:
        super().__init__(f"the law {law.value!r} is broken: {how}")
        self.law = law


class BrokenInvariant(AssertionError):
    """The game's own invariant is false, or has failed an assertion."""
