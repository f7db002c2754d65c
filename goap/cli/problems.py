"""The arguments that name a problem: one TOML or JSON file, or two of PDDL."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from goap import files
from goap.errors import InputError
from goap.model import Problem

F = TypeVar("F", bound=Callable[..., None])


def problem_arguments(command: F) -> F:
    return click.argument("file")(click.argument("task", required=False)(command))


def is_pddl(file: str, task: str | None) -> bool:
    suffix = Path(file).suffix.lower()
    if task is None and suffix == ".pddl":
        raise InputError("PDDL takes two files: DOMAIN.pddl TASK.pddl", file=file)
    if task is not None and suffix in (".toml", ".json"):
        raise click.UsageError(f"Got unexpected extra argument ({task})")
    return task is not None


def load(file: str, task: str | None) -> Problem:
    return files.load_pddl(file, task or "") if is_pddl(file, task) else files.load_problem(file)
