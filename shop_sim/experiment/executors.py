"""Where the command's runs happen: on this machine's cores, or on a Dask cluster."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from typing import Any

from goap import InputError
from goap.cli import note

SECONDS_TO_CONNECT = 5.0
_MOST_WORKERS_ON_WINDOWS = 61


class _Pool(ProcessPoolExecutor):
    """Python 3.11 prints a traceback if a worker ends while a cancelled run is still queued."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = super().submit(fn, *args, **kwargs)

        def fail_unless_cancelled(exception: BaseException | None) -> None:
            with suppress(InvalidStateError):
                Future.set_exception(future, exception)

        future.set_exception = fail_unless_cancelled  # type: ignore[method-assign]
        return future


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def workers(jobs: int | None, dask: str | None, most: int) -> AbstractContextManager[Executor]:
    """As the options `--jobs` and `--dask` ask, for at most `most` runs at a time."""
    if dask is None:
        return local_pool(min(jobs or usable_cores(), most))
    if jobs is not None:
        raise InputError("--jobs cannot be used with --dask; the cluster has its own workers")
    return dask_cluster(dask)


@contextmanager
def local_pool(jobs: int) -> Iterator[Executor]:
    """Processes that leave Ctrl-C to their parent, and stop at once when it fails or dies."""
    if os.name == "nt":
        jobs = min(jobs, _MOST_WORKERS_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    spawn = multiprocessing.get_context("spawn")  # the same on every system, and safe with threads
    with _Pool(jobs, spawn, initializer=_init_worker) as pool:
        try:
            with _ignoring_ctrl_c():  # inherited by a starting worker
                for _ in range(jobs):
                    pool.submit(int)
            yield pool
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _init_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # what a plugin prints must not get among the results
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        cause = "Dask is not installed; pip install 'goap-toolkit[dask]'"
        raise InputError(cause, place="--dask") from None
    advice = "expected an address such as tcp://HOST:8786"
    if not address.strip():
        raise InputError(advice, place="--dask")

    async def probe() -> None:
        # A Client that fails to connect stalls Python's exit and prints a traceback there.
        distributed.comm.get_address_host_port(address)
        connection = await distributed.comm.connect(address, timeout=SECONDS_TO_CONNECT)
        await connection.close()

    try:
        asyncio.run(probe())
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except OSError:
        raise InputError(f"no Dask scheduler answers at {address}", place="--dask") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot use {address!r} ({error}); {advice}", place="--dask") from None
    # A lost scheduler cancels the runs, which is reported. The client would add its tracebacks.
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        if not client.nthreads():
            note(f"The cluster at {address} has no workers yet; waiting for one.")
        yield client.get_executor(pure=False)
    finally:
        client.close()
        log.disabled = was_disabled
