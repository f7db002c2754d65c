"""A text file that is written bit by bit while other things go on."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from goap.files.output import _reported, atomic_output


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
