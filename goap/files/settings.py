"""Turning a document into nested attrs classes."""

from __future__ import annotations

from os import PathLike
from typing import TypeVar

from goap.files.shapes import Misfit

T = TypeVar("T")


def structure(data: object, cls: type[T], *, file: str | PathLike[str] | None = None) -> T:
    """Build `cls` from plain data, or raise an `InputError` that names `file` and the place.

    Types are strict. A `ValueError` from a validator or from `__attrs_post_init__` is reported
    at its field or table; raise `InputError(cause, place="key")` to point further in.
    """
    from goap.files.converter import strict_converter  # keeps cattrs out of `import goap`

    try:
        return strict_converter().structure(data, cls)
    except Misfit as misfit:
        raise misfit.in_file(file) from None
