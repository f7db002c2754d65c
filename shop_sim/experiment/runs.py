"""Running every variant on every seed, on any executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, as_completed
from os import PathLike, fspath

import attrs

from goap import GoapError, InputError, __version__
from shop_sim.experiment.journal import Journal, Report, code_digest, run_key
from shop_sim.experiment.variants import Variant


class ExperimentError(GoapError):
    """A run could not be finished. Those that were are in the journal."""


@attrs.frozen
class Outcome:
    variant: Variant
    reports: tuple[Report, ...]
    """One `Shop.report()` for each seed, in the seeds' order."""


def run_experiment(
    variants: Sequence[Variant],
    seeds: Sequence[int],
    *,
    executor: Executor,
    journal: str | PathLike[str] | None = None,
    on_progress: Callable[[int], object] = lambda finished: None,
) -> list[Outcome]:
    """Do the runs that `journal` lacks, adding each to it as it ends.

    `on_progress` is given the number of finished runs: first those in the journal, then one
    more each time. The outcomes do not depend on the executor or on the order of finishing.
    """
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("an experiment needs at least one seed, and no seed twice")
    done, code = Journal(journal), code_digest()
    runs = {run_key(variant, seed, code): (variant, seed) for seed in seeds for variant in variants}
    missing = [key for key in runs if key not in done.reports]
    finished = len(runs) - len(missing)
    on_progress(finished)
    pending: dict[Future[Report], str] = {}
    try:
        for key in missing:
            pending[_submit(executor, *runs[key])] = key
        for future in as_completed(pending):
            if not _has_succeeded(future):
                raise _failure(future, *runs[pending[future]], journal)
            done.add(pending[future], future.result())
            del pending[future]
            finished += 1
            on_progress(finished)
    finally:
        for future, key in pending.items():
            if not future.cancel() and _has_succeeded(future):
                done.add(key, future.result())
    return [
        Outcome(variant, tuple(done.reports[run_key(variant, seed, code)] for seed in seeds))
        for variant in variants
    ]


def play(variant: Variant, seed: int, version: str) -> Report:
    """One run, on a worker, which may be another machine with another installation."""
    if version != __version__:
        raise ExperimentError(f"a worker has goap-toolkit {__version__}, not {version}")
    with variant.shop(seed) as shop:
        return shop.run()


def _submit(executor: Executor, variant: Variant, seed: int) -> Future[Report]:
    try:
        return executor.submit(play, variant, seed, __version__)
    except BrokenExecutor as error:
        refused: Future[Report] = Future()
        refused.set_exception(error)
        return refused


def _has_succeeded(future: Future[Report]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _failure(
    future: Future[Report], variant: Variant, seed: int, journal: str | PathLike[str] | None
) -> ExperimentError:
    error = CancelledError() if future.cancelled() else future.exception()
    if isinstance(error, BrokenExecutor | CancelledError):
        message = "a worker died or was cut off"
    else:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        message = f"{variant.name} failed on seed {seed} ({cause})"
    if journal is not None:
        message += f"; finished runs are kept in {fspath(journal)}, and the same command resumes"
    failure = ExperimentError(message)
    failure.__cause__ = error
    return failure
