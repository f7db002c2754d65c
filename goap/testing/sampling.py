"""Running Hypothesis from a seed, whatever the user's profile, and leaving no files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis.strategies import SearchStrategy

from goap.planners.budget import as_count

T = TypeVar("T")

_SPACING = 6


def sample(strategy: SearchStrategy[T], *, examples: int, seed: int) -> list[T]:
    drawn: list[T] = []
    for_all(strategy, drawn.append, examples=examples, seed=seed)
    return drawn


def varied_sample(strategy: SearchStrategy[T], *, examples: int, seed: int) -> list[T]:
    """For examples that are dear to run. Hypothesis follows each with a few close variations."""
    count = as_count(examples, "examples") * _SPACING
    return sample(strategy, examples=count, seed=seed)[::_SPACING]


def for_all(
    strategy: SearchStrategy[T], check: Callable[[T], None], *, examples: int, seed: int
) -> None:
    """Call `check` on each example. If it raises, raise what it does for the smallest."""
    as_count(examples, "examples")

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def run(example: T) -> None:
        check(example)

    with _temporary_storage():
        run()


@contextmanager
def _temporary_storage() -> Iterator[None]:
    """Even with no database, Hypothesis writes caches to `.hypothesis` in the current folder."""
    usual: Any = configuration.storage_directory(intent_to_write=False)
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(usual, "path", usual))
