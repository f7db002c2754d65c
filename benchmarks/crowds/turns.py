"""Runs in processes of their own that take turns, so that a machine's drift slows all alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import get_context
from threading import Barrier, Lock
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Turns(NamedTuple):
    """Every run must take as many turns as the others."""

    all_ready: Barrier
    alone: Lock

    @contextmanager
    def take(self) -> Iterator[None]:
        self.all_ready.wait()
        with self.alone:
            yield
        self.all_ready.wait()  # what follows a turn must not disturb another's


def in_turns(runs: Sequence[Callable[[Turns], T]]) -> list[T]:
    context = get_context("spawn")  # so that no run inherits a heap
    with context.Manager() as manager, ProcessPoolExecutor(len(runs), context) as pool:
        turns = Turns(manager.Barrier(len(runs)), manager.Lock())
        results = [pool.submit(run, turns) for run in runs]
        try:
            for result in as_completed(results):
                result.result()
        finally:
            turns.all_ready.abort()  # or those that wait for a failed run would wait for ever
        return [result.result() for result in results]
