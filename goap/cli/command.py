"""How every command ends: a result or one clear line, and a telling exit code."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any

import click

from goap.cli.terminal import note
from goap.errors import GoapError


class Exit(IntEnum):
    FAILED = 1  # no plan, a failed check, or a replay that departs
    BAD_INPUT = 2
    # What a shell reports for a program that SIGINT or SIGPIPE ended.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class Command(click.Command):
    """Use as `@click.command(cls=Command)`. A `GoapError` becomes one line and exit code 2."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        extra.setdefault("help_option_names", ["-h", "--help"])
        with _clean_endings():
            return super().make_context(info_name, args, parent, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        with _clean_endings():
            try:
                return super().invoke(ctx)
            finally:
                if sys.stdout is not None:
                    sys.stdout.flush()  # a closed pipe shows here, not while Python shuts down


class Group(Command, click.Group):
    """A `Command` with subcommands."""

    command_class = Command


@contextmanager
def _clean_endings() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        note(f"error: {error.format_message()}")
        raise click.exceptions.Exit(Exit.BAD_INPUT) from None
    except GoapError as error:
        note(f"error: {error}")
        raise click.exceptions.Exit(Exit.BAD_INPUT) from None
    except KeyboardInterrupt:
        note("interrupted")
        raise click.exceptions.Exit(Exit.INTERRUPTED) from None
    except BrokenPipeError:
        _discard_output()
        raise click.exceptions.Exit(Exit.PIPE_CLOSED) from None


def _discard_output() -> None:
    """Keep Python's last flush from complaining about the same pipe."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
