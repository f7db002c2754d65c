"""A map given in a document as `map`, or beside it as `map_file`."""

from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from goap.errors import InputError
from goap.text import MEGABYTE, composed, read_text

MAX_MAP_BYTES = 4 * MEGABYTE


def inline_map(data: dict[str, Any], file: str | PathLike[str]) -> Path | None:
    """Replace `map_file` in `data`, read from `file`, with that file's text. Return its path."""
    if "map_file" not in data:
        return None
    name = data.pop("map_file")
    if "map" in data:
        raise InputError("give either map or map_file, not both", file=file, place="map_file")
    if not isinstance(name, str) or not name or min(name) < " ":
        raise InputError("expected a file's name in quotes", file=file, place="map_file")
    path = _located(Path(file).parent, name)
    data["map"] = read_text(path, max_bytes=MAX_MAP_BYTES)
    return path


def _located(folder: Path, name: str) -> Path:
    """Find `name` as Windows and macOS would, so that a folder made there can be read anywhere."""
    path = folder
    with suppress(OSError):  # left for the reading of the file to report
        if not (folder / name).exists():
            for part in Path(name.replace("\\", "/")).parts:
                path = path / part if (path / part).exists() else _only_match(path, part)
            return path
    return folder / name


def _only_match(folder: Path, name: str) -> Path:
    """The entry whose name differs at most in case and in how its accents are saved."""
    alike = [entry for entry in folder.iterdir() if composed(entry.name).lower() == name.lower()]
    return alike[0] if len(alike) == 1 else folder / name
