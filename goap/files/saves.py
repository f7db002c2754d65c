"""A demo's saved game: the header that its trace has, its state, and their checksums."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any
from zlib import crc32

from goap.errors import InputError
from goap.files.document import check_format, parse_document
from goap.files.output import text_output
from goap.files.validation import ValidationError, under
from goap.text import MEGABYTE, read_text

MAX_BYTES = 256 * MEGABYTE


def write_save(
    path: str | PathLike[str], header: Mapping[str, Any], state: Mapping[str, Any]
) -> None:
    """Write it whole or not at all."""
    save = {**header, "world": state}
    save["checksums"] = {place: _checksum(part, place) for place, part in _parts(save).items()}
    text = json.dumps(save, allow_nan=False, separators=(",", ":"))
    if len(text) >= MAX_BYTES:
        cause = f"the save would be larger than the limit of {MAX_BYTES // MEGABYTE} MB"
        raise InputError(cause, file=path)
    with text_output(path) as stream:
        stream.write(text + "\n")


class SaveFile:
    """A save that is as it was written, but for its layout. Raises `InputError`.

    A game's own attributes may hold any value, so only a checksum can tell that one is damaged.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path
        text = read_text(path, max_bytes=MAX_BYTES)
        try:
            save = parse_document(text, ".json", {})
            checksums = _checked(save)
        except ValidationError as error:
            raise error.in_file(path) from None
        except InputError as error:
            raise InputError(error.cause, file=path, place=error.place) from None
        except RecursionError:
            raise InputError("its lists are nested too deeply", file=path) from None
        self.state: dict[str, Any] = save["world"]
        self.header = {key: save[key] for key in checksums if not key.startswith("world.")}
        self.checksum = _checksum(sorted(checksums.items()), "checksums")
        """Of the whole, by which a trace names the save that it began from."""


def _checked(save: Any) -> dict[str, Any]:
    """Its checksums, once they are found to hold. Keys that have none are ignored."""
    if not isinstance(save, dict):
        raise InputError("this is not a demo's saved game, which is one JSON object")
    under("format", check_format, save.get("format", 1))
    for key, kind in (("demo", str), ("format", object), ("world", dict), ("checksums", dict)):
        if key not in save or not isinstance(save[key], kind):
            fault = "damaged" if key in save else "missing"
            raise InputError(f"it is {fault}, so this is not a demo's saved game", place=key)
    parts, checksums = _parts(save), save["checksums"]
    for place in ("demo", "seed", "planner", "plugins", *checksums):
        if place not in parts:
            raise InputError("it is missing", place=place[:80])
        if checksums.get(place) != _checksum(parts[place], place):
            cause = "it is damaged or has been edited: its checksum does not match"
            raise InputError(cause, place=place[:80])
    return dict(checksums)


def _parts(save: Mapping[str, Any]) -> dict[str, Any]:
    header = {key: part for key, part in save.items() if key not in ("world", "checksums")}
    return header | {f"world.{key}": part for key, part in save["world"].items()}


def _checksum(part: object, place: str) -> str:
    """Tools turn 3.0 into 3, and sort keys. The order of a header's tables has a meaning."""
    whole = json.loads(json.dumps(part), parse_float=_whole_if_it_is)
    return f"{crc32(json.dumps(whole, sort_keys=place.startswith('world.')).encode()):08x}"


def _whole_if_it_is(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number
