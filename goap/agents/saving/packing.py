"""Shapes for bulky data, which is written as text: zlib, then Base64."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from typing import Any

from goap.agents.saving.shapes import TEXT, Links, Shape, Unfit
from goap.text import MEGABYTE

_MOST_BYTES = 256 * MEGABYTE
_DAMAGED = "its packed data is damaged"


class _Bytes(Shape):
    def write(self, value: bytes, links: Links) -> Any:
        return b64encode(zlib.compress(value, 1)).decode()

    def read(self, data: Any, links: Links) -> Any:
        stream = zlib.decompressobj()
        try:
            content = stream.decompress(b64decode(TEXT.read(data, links)), _MOST_BYTES)
        except (ValueError, zlib.error):
            raise Unfit(_DAMAGED) from None
        if not stream.eof:
            raise Unfit(_DAMAGED)
        return bytearray(content)


BYTES = _Bytes()


class Packed(Shape):
    """For numbers that only make sense together, as zlib's checksum then shows any damage."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape

    def write(self, value: Any, links: Links) -> Any:
        text = json.dumps(self._shape.write(value, links), separators=(",", ":"))
        return BYTES.write(text.encode(), links)

    def read(self, data: Any, links: Links) -> Any:
        try:
            content = json.loads(BYTES.read(data, links))
        except ValueError:
            raise Unfit(_DAMAGED) from None
        return self._shape.read(content, links)
