"""Specifications of the images that a frame is made of. Equal ones share one texture."""

import math
from typing import NamedTuple

from PIL import Image, ImageDraw

from goap.view.render.fonts import OVERSAMPLE, Font
from goap.view.render.sketch import Picture

_SUPERSAMPLE = 4


class BoxTexture(NamedTuple):
    """A white rectangle, to be tinted. With an `outline` it is hollow."""

    width: int
    height: int
    radius: int = 0
    outline: int = 0

    def render(self) -> Image.Image:
        width, height, radius, outline = (length * _SUPERSAMPLE for length in self)
        mask = Image.new("L", (width, height))
        fill = None if outline else 255
        box = (0, 0, width - 1, height - 1)
        ImageDraw.Draw(mask).rounded_rectangle(box, radius, fill, 255, outline)
        return _white(mask.reduce(_SUPERSAMPLE))


class TextTexture(NamedTuple):
    """A line of white text, to be tinted."""

    text: str
    font: Font

    @property
    def size(self) -> tuple[int, int]:
        return math.ceil(self.font.width(self.text)) + 1, 2 * math.ceil(self.font.size * 0.62)

    def render(self) -> Image.Image:
        width, height = self.size
        mask = Image.new("L", (width * OVERSAMPLE, height * OVERSAMPLE))
        baseline = (height // 2 + round(self.font.size * 0.33)) * OVERSAMPLE
        ImageDraw.Draw(mask).text((0, baseline), self.text, 255, self.font.face, anchor="ls")
        return _white(mask.reduce(OVERSAMPLE))


class PictureTexture(NamedTuple):
    """A picture at about the size that it is shown, which keeps it sharp."""

    picture: Picture
    width: int
    height: int

    def render(self) -> Image.Image:
        image = self.picture.image.convert("RGBA")
        return image.resize((self.width, self.height), Image.Resampling.LANCZOS)


TextureSpec = BoxTexture | TextTexture | PictureTexture


def _white(mask: Image.Image) -> Image.Image:
    image = Image.new("RGBA", mask.size, "white")
    image.putalpha(mask)
    return image
