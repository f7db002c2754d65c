"""Saving a graph in the format that a file's extension names."""

from os import PathLike
from pathlib import Path

from goap.analysis.drawing.text import to_dot, to_mermaid
from goap.analysis.graphs import Graph
from goap.errors import InputError
from goap.files import atomic_output

FORMATS = {".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".png": "png", ".svg": "svg"}


def format_of(path: str | PathLike[str], format: str | None = None) -> str:
    """The format to write to `path`. A `format` that is given must agree with the extension."""
    named = FORMATS.get(Path(path).suffix.lower())
    if named and format not in (None, named):
        raise InputError(f"the extension means {named}, but the format is {format}", file=path)
    chosen = named or format
    if chosen is None or chosen not in FORMATS.values():
        raise InputError(f"the extension must be one of {', '.join(FORMATS)}", file=path)
    return chosen


def save_graph(graph: Graph, path: str | PathLike[str], *, format: str | None = None) -> None:
    """Write `graph` to a .dot, .mmd, .svg or .png file, all at once or not at all."""
    format = format_of(path, format)
    if format in ("dot", "mermaid"):
        content = (to_dot if format == "dot" else to_mermaid)(graph).encode()
    else:
        from goap.analysis.drawing.pictures import to_png, to_svg  # Pillow is slow to import

        try:
            content = to_png(graph) if format == "png" else to_svg(graph).encode()
        except InputError as error:
            raise InputError(error.cause, file=path) from None
    with atomic_output(path) as draft:
        draft.write_bytes(content)
