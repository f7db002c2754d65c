"""Frames kept in bounded memory, and written as a small GIF."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from os import PathLike

from PIL import GifImagePlugin, Image, ImageChops

from goap.files import atomic_output

_COLOURS = 127
"""Twice as many look much the same, and make a larger file."""
_CLEAR = _COLOURS
"""The entry after the colours stands for a pixel that is as it was."""
_SAMPLES = 8
_LEAVE_IN_PLACE = 1
_TRAILER = b";"


class GifFrames:
    """Holds at most `most` RGB frames of one size, evenly spread over all that it is given."""

    def __init__(self, *, most: int) -> None:
        self._most = most
        self._frames: list[bytes] = []
        self._size = (0, 0)
        self._given = 0
        self._stride = 1

    def __len__(self) -> int:
        return len(self._frames)

    def add(self, image: Image.Image) -> None:
        if self._given % self._stride == 0:
            self._size = image.size
            self._frames.append(zlib.compress(image.convert("RGB").tobytes(), 1))
        self._given += 1
        if len(self._frames) > self._most:
            del self._frames[1::2]
            self._stride *= 2

    def save(self, path: str | PathLike[str], *, frame_seconds: float) -> None:
        with atomic_output(path) as draft, draft.open("wb") as out:
            out.writelines(self._blocks(round(1000 * frame_seconds)))

    def _blocks(self, milliseconds: int) -> Iterator[bytes]:
        """Frame by frame, as `Image.save` would hold every frame unpacked."""
        palette, before = self._palette(), None
        for packed in self._frames:
            # One palette and no dithering: a colour is drawn alike in every frame.
            frame = self._unpack(packed).quantize(palette=palette, dither=Image.Dither.NONE)
            if before is None:
                yield from _header(frame)
            patch, corner = (frame, (0, 0)) if before is None else _changes(before, frame)
            yield from GifImagePlugin.getdata(
                patch, corner, duration=milliseconds, transparency=_CLEAR, disposal=_LEAVE_IN_PLACE
            )
            before = frame
        yield _TRAILER

    def _palette(self) -> Image.Image:
        last = len(self._frames) - 1
        chosen = sorted({round(last * step / (_SAMPLES - 1)) for step in range(_SAMPLES)})
        width, height = self._size
        sheet = Image.new("RGB", (width, height * len(chosen)))
        for row, index in enumerate(chosen):
            sheet.paste(self._unpack(self._frames[index]), (0, row * height))
        # An octree spares small, bright things, which a median cut trades for shades of ground.
        return sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE).crop((0, 0, 1, 1))

    def _unpack(self, packed: bytes) -> Image.Image:
        return Image.frombytes("RGB", self._size, zlib.decompress(packed))


def _header(frame: Image.Image) -> list[bytes]:
    padded = frame.copy()
    padded.putpalette(bytes(frame.getpalette() or ()).ljust(3 * (_CLEAR + 1), b"\0"))
    return GifImagePlugin.getheader(padded, info={"loop": 0})[0]


def _changes(before: Image.Image, frame: Image.Image) -> tuple[Image.Image, tuple[int, int]]:
    """The part of `frame` that holds every change, clear where there is none, and its corner."""
    old, new = (Image.frombytes("L", each.size, each.tobytes()) for each in (before, frame))
    difference = ImageChops.difference(old, new)
    box = difference.getbbox() or (0, 0, 1, 1)
    patch = frame.crop(box)
    patch.paste(_CLEAR, mask=difference.crop(box).point([255] + [0] * 255))
    return patch, box[:2]
