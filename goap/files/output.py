"""Writing a file all at once or not at all."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from goap.errors import InputError

_LOCKED = "another program has the file open, or it is protected"


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise `InputError` now if `atomic_output(path)` would fail later. Leaves nothing behind."""
    with _reported(path):
        if not _is_stream(path):
            destination = _destination(path)
            _new_draft(destination).unlink()
            if destination.exists():
                try:
                    # It changes nothing, but Windows refuses it just when it would refuse to
                    # replace the file. `os.access` sees only the read-only flag there.
                    destination.rename(destination)
                except PermissionError:
                    cause = f"{_LOCKED}; close it there, or choose another name"
                    raise InputError(cause, file=path) from None


@contextmanager
def atomic_output(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block ends normally.

    The draft has the same extension. A device or a pipe cannot be replaced, so is yielded itself.
    """
    with _reported(path):
        if _is_stream(path):
            yield Path(path)
            return
        destination = _destination(path)
        draft = _new_draft(destination)
        try:
            yield draft
            if destination.exists():
                draft.chmod(stat.S_IMODE(destination.stat().st_mode))
            _replace(destination, draft, path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def text_output(path: str | os.PathLike[str], *, in_place: bool = False) -> Iterator[TextIO]:
    """An `atomic_output` opened as UTF-8, whose failed writes name the file wherever they happen.

    With `in_place` there is no draft, so what was written outlives a crash.
    """
    with ExitStack() as stack:
        file = Path(path) if in_place else stack.enter_context(atomic_output(path))
        with _reported(path):
            stream = _NamedStream(file, path)
        try:
            yield stream
        except BaseException:
            with suppress(OSError):  # a full disk must not hide why the run stopped
                stream.close()
            raise
        with _reported(path):
            stream.close()


def _replace(destination: Path, draft: Path, path: str | os.PathLike[str]) -> None:
    try:
        draft.replace(destination)
    except PermissionError:  # it was opened during the work, which must not be lost
        kept = draft.rename(destination.with_stem(f"{destination.stem}-{os.urandom(3).hex()}"))
        raise InputError(f"{_LOCKED}, so the new one is {kept}", file=path) from None


class _NamedStream(io.TextIOWrapper):
    def __init__(self, file: Path, path: str | os.PathLike[str]) -> None:
        super().__init__(file.open("wb"), "utf-8", errors="backslashreplace", newline="")
        self._path = path

    def write(self, text: str, /) -> int:
        try:
            return super().write(text)
        except OSError:
            with _reported(self._path):
                raise


@contextmanager
def _reported(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror or error})", file=path) from None


def _is_stream(path: str | os.PathLike[str]) -> bool:
    return Path(path).is_char_device() or Path(path).is_fifo()


def _destination(path: str | os.PathLike[str]) -> Path:
    destination = Path(os.path.realpath(path))  # through a link, so that the link survives
    if destination.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise InputError("this is a folder; give the name of a file", file=path)
    if not destination.parent.is_dir():
        raise InputError(f"the folder {Path(path).parent} does not exist", file=path)
    if destination.exists() and not os.access(destination, os.W_OK):
        raise InputError("the file is read-only", file=path)
    return destination


def _new_draft(destination: Path) -> Path:
    draft = destination.with_name(f".draft-{os.urandom(6).hex()}{destination.suffix}")
    draft.touch(exist_ok=False)
    return draft
