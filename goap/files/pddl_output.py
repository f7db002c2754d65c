"""Writing a problem as two PDDL files."""

from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path

from goap.errors import InputError
from goap.files.output import text_output
from goap.model import Problem
from goap.pddl.export.writer import exported

FILE_NAMES = "domain.pddl", "task.pddl"


def save_pddl(problem: Problem, folder: str | PathLike[str], *, name: str = "goap") -> list[str]:
    """Write `domain.pddl` and `task.pddl` with the same cheapest cost, both or neither.

    Returns a sentence for each choice made, such as that of a goal. An action with a function is
    refused, by a `ModelError` that names it.
    """
    domain, task, notes = exported(problem, name)
    with ExitStack() as stack:
        _make_folder(Path(folder), stack)
        for file, text in zip(FILE_NAMES, (domain, task), strict=True):
            stream = stack.enter_context(text_output(Path(folder, file)))
            stream.write(text)
            stream.flush()  # a full disk shows now, before either file is replaced
    return notes


def _make_folder(folder: Path, stack: ExitStack) -> None:
    """Whatever is made here and left empty is removed with the stack."""
    try:
        for each in [*reversed(folder.parents), folder]:
            if not each.is_dir():
                each.mkdir()
                stack.callback(_remove_if_empty, each)
    except FileExistsError as error:
        raise InputError("this is a file; give a folder", file=error.filename) from None
    except OSError as error:
        raise InputError(f"cannot be made ({error.strerror})", file=folder) from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
