"""Doing the runs that a journal lacks, on any executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, as_completed
from typing import NamedTuple

from goap import GoapError, InputError
from shop_sim.experiment import worker
from shop_sim.experiment.digests import Digests
from shop_sim.experiment.journal import Journal, Report


class ExperimentError(GoapError):
    """A run could not be finished. Those that were are in the journal."""


class Run(NamedTuple):
    key: str
    """A digest of everything that decides its report."""
    name: str
    seed: int
    play: Callable[[], Report]
    """It is sent to a worker, so it must pickle."""
    code: Digests
    """What the worker must have."""


def run_batch(
    runs: Sequence[Run], executor: Executor, journal: Journal, on_progress: Callable[[int], object]
) -> list[Report]:
    """The runs' reports, in order. Each that the journal lacks is added to it as it ends.

    `on_progress` is given the number of finished runs: first those in the journal, then one more
    each time.
    """
    distinct = {run.key: run for run in runs}
    missing = [run for key, run in distinct.items() if key not in journal.reports]
    finished = len(distinct) - len(missing)
    on_progress(finished)
    pending: dict[Future[Report], Run] = {}
    try:
        for run in missing:
            pending[_submit(executor, run)] = run
        for future in as_completed(pending):
            if not _has_succeeded(future):
                raise _failure(future, pending[future], journal)
            journal.add(pending[future].key, future.result())
            del pending[future]
            finished += 1
            on_progress(finished)
    finally:
        for future, run in pending.items():
            if not future.cancel() and _has_succeeded(future):
                journal.add(run.key, future.result())
    return [journal.reports[run.key] for run in runs]


def _submit(executor: Executor, run: Run) -> Future[Report]:
    try:
        return worker.submit(executor, run.play, run.code)
    except BrokenExecutor as error:
        refused: Future[Report] = Future()
        refused.set_exception(error)
        return refused


def _has_succeeded(future: Future[Report]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _failure(future: Future[Report], run: Run, journal: Journal) -> ExperimentError:
    error = CancelledError() if future.cancelled() else future.exception()
    if isinstance(error, BrokenExecutor | CancelledError):
        message = "a worker died or was cut off"
    elif refusal := worker.refusal(error):
        message = refusal
    else:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        message = f"{run.name} failed on seed {run.seed} ({cause})"
    if journal.path is not None:
        message += f"; finished runs are kept in {journal.path}, and the same command resumes"
    failure = ExperimentError(message)
    failure.__cause__ = error
    return failure
