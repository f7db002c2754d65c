"""How every command ends: a result or one clear line, and an exit code."""

import errno
import gc
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import Any, NoReturn

import click

from goap.cli.terminal import note
from goap.errors import GoapError

_WRITE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


class Exit(IntEnum):
    FAILED = 1  # no plan, a failed check, or a replay that departs
    BAD_INPUT = 2
    OUT_OF_MEMORY = 3
    # What a shell reports for a program that SIGINT, SIGPIPE or SIGTERM ended.
    INTERRUPTED = 130
    PIPE_CLOSED = 141
    TERMINATED = 143


class Command(click.Command):
    """Use as `@click.command(cls=Command)`. A `GoapError` becomes one line and exit code 2."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def make_context(self, *args: Any, **extra: Any) -> click.Context:
        extra.setdefault("help_option_names", ["-h", "--help"])
        with _exit_handling():
            return super().make_context(*args, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_handling():
            try:
                return super().invoke(ctx)
            finally:
                if sys.stdout is not None:
                    sys.stdout.flush()  # a closed pipe shows here, not while Python shuts down


class Group(Command, click.Group):
    """A `Command` with subcommands."""

    command_class = Command


class _Terminated(KeyboardInterrupt):
    """SIGTERM, raised so that drafts are removed and workers stopped just as for Ctrl-C."""


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    def unwind(_number: int, _frame: object) -> NoReturn:
        raise _Terminated

    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield  # other code owns the signal
        return
    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def _exit_handling() -> Iterator[None]:
    try:
        with _unwinding_on_sigterm():
            yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        _end(Exit.BAD_INPUT, f"error: {error.format_message()}")
    except _Terminated:
        _end(Exit.TERMINATED, "terminated")
    except KeyboardInterrupt:
        _end(Exit.INTERRUPTED, "interrupted")
    except (GoapError, OSError, MemoryError) as error:
        cause = _first_cause(error)
        if isinstance(cause, MemoryError) or getattr(cause, "errno", None) == errno.ENOMEM:
            _free_memory_held_by(error)
            where = f" ({error})" if isinstance(error, GoapError) else ""
            _end(Exit.OUT_OF_MEMORY, f"error: out of memory{where}")
        if _is_closed_pipe(cause):
            _end(Exit.PIPE_CLOSED, None)
        _end(Exit.BAD_INPUT, f"error: {_message_of(error)}")


def _first_cause(error: BaseException | None) -> BaseException | None:
    while isinstance(error, GoapError):  # as when it was a hook that printed
        error = error.__cause__
    return error


def _free_memory_held_by(error: BaseException | None) -> None:
    """Its traceback keeps all that the work had built, and even a message needs some room."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
    gc.collect()


def _is_closed_pipe(error: BaseException | None) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def _message_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is None and error.errno in _WRITE_FAULTS:
        return f"the output cannot be written ({error.strerror})"
    return str(error)


def _end(code: Exit, message: str | None) -> NoReturn:
    if message is not None:
        with suppress(OSError):
            note(message)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python's last flush would complain of it too, and change the exit code
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
    raise click.exceptions.Exit(code) from None
