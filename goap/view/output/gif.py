"""Frames kept in bounded memory, and written as a small GIF."""

import zlib
from os import PathLike

from PIL import Image

from goap.files import atomic_output

_COLOURS = 127
"""Twice as many look much the same, and make a larger file."""
_SAMPLES = 8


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
        # One palette and no dithering: a colour is drawn alike in every frame.
        palette = self._palette()
        frames = (
            self._unpack(packed).quantize(palette=palette, dither=Image.Dither.NONE)
            for packed in self._frames
        )
        with atomic_output(path) as draft:
            # Pillow stores only the pixels that change, and merges frames that are the same.
            delay = round(1000 * frame_seconds)
            next(frames).save(
                draft, "GIF", save_all=True, append_images=frames, duration=delay, loop=0
            )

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
