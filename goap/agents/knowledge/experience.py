"""What an agent has learned by doing: what its actions really cost, and how often they fail."""

from __future__ import annotations

import math
from typing import NamedTuple

import attrs

from goap.errors import ModelError
from goap.model.values import as_amount, as_extent

MOST_RECORDS = 1_000
"""One more pushes out the record that was least recently added to. A plain choice."""
_DECIMALS = 3  # so that an estimate that has hardly moved does not make a new action


@attrs.frozen
class Estimate:
    """How an action differs from what its task declares, after `tries` of which some failed."""

    tries: int = 0
    failures: int = 0
    extra_cost: float = 0
    """Added to the cost of each try."""
    extra_seconds: float = 0
    """Added to its duration."""
    reliability: float = 1
    """Multiplies its `chance`."""

    @property
    def changes_nothing(self) -> bool:
        return not self.extra_cost and not self.extra_seconds and self.reliability == 1


class Outcome(NamedTuple):
    """One try, beside what was declared."""

    has_succeeded: bool
    chance: float
    extra_cost: float
    extra_seconds: float


@attrs.frozen
class _Record:
    """The sums are weighted by age, as of the time `at`. The two counts are not."""

    at: float = 0
    tries: int = 0
    failures: int = 0
    weight: float = 0
    successes: float = 0
    expected_successes: float = 0
    extra_cost: float = 0
    extra_seconds: float = 0


class Experience:
    """Give one as `Agent(experience=...)`, and the agent plans with what its tries have shown.

    Targets are told apart by their attribute `by`, or not at all if that is None. What a task
    declares counts as `prior` tries. A try counts half after `half_life` seconds.
    Agents that share an experience learn from each other. It holds only names and numbers.

    It changes plans, never what a step does, nor which entities a lifted task is grounded over.
    """

    def __init__(
        self, *, by: str | None = "name", prior: float = 1, half_life: float = math.inf
    ) -> None:
        if by is not None and not isinstance(by, str):
            raise ModelError(f"by= of an experience must name an attribute, or be None, not {by!r}")
        self._by = by
        self._prior = as_amount(prior, "the prior of an experience")
        self._half_life = as_extent(half_life, "the half_life of an experience")
        if not (self._prior and self._half_life):
            zero = "half_life" if self._prior else "prior"
            raise ModelError(f"the {zero} of an experience must be more than zero")
        self._records: dict[tuple[str, str | None], _Record] = {}
        self._tried: dict[str, None] = {}

    def estimate(self, action: str, target: object = None, *, time: float = 0) -> Estimate:
        """For the action of that name. With a `half_life`, give the world's `time`."""
        return self._estimate(self._records.get(self._key(action, target)), time)

    def estimates(self, time: float = 0) -> dict[str, Estimate]:
        """For all that has been tried, by labels such as "open(red door)"."""
        return {
            action if target is None else f"{action}({target})": self._estimate(record, time)
            for (action, target), record in self._records.items()
        }

    def has_tried(self, action: str) -> bool:
        return action in self._tried

    def add(self, action: str, target: object, outcome: Outcome, time: float) -> None:
        key = self._key(action, target)
        old = self._records.pop(key, _Record())
        kept = self._share_kept(old, time)
        self._records[key] = _Record(
            time,
            old.tries + 1,
            old.failures + (not outcome.has_succeeded),
            kept * old.weight + 1,
            kept * old.successes + outcome.has_succeeded,
            kept * old.expected_successes + outcome.chance,
            kept * old.extra_cost + outcome.extra_cost,
            kept * old.extra_seconds + outcome.extra_seconds,
        )
        self._tried[action] = None
        if len(self._records) > MOST_RECORDS:
            del self._records[next(iter(self._records))]

    def _key(self, action: str, target: object) -> tuple[str, str | None]:
        value = None if self._by is None else getattr(target, self._by, None)
        return action, None if value is None else str(value)

    def _share_kept(self, record: _Record, time: float) -> float:
        # The time is earlier if the experience has been taken to a new world.
        return math.pow(0.5, max(0, time - record.at) / self._half_life)

    def _estimate(self, record: _Record | None, time: float) -> Estimate:
        """Means that are shrunk towards what was declared, as a conjugate prior would."""
        if record is None:
            return Estimate()
        kept, prior = self._share_kept(record, time), self._prior
        share = kept / (kept * record.weight + prior)
        reliability = (kept * record.successes + prior) / (kept * record.expected_successes + prior)
        return Estimate(
            record.tries,
            record.failures,
            round(share * record.extra_cost, _DECIMALS),
            round(share * record.extra_seconds, _DECIMALS),
            float(f"{reliability:.{_DECIMALS}g}"),  # never 0, so nothing becomes impossible
        )
