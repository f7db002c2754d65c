"""Marks on the screen: one sprite list a layer, of which only what differs is changed."""

from collections.abc import Sequence
from itertools import count

import arcade
from PIL import Image
from pyglet.math import Mat4

from goap.view.render import theme
from goap.view.render.canvas import Mark
from goap.view.render.textures import TextureSpec

_GENERATION = 4_000_000  # pixels of new textures, after which those not in use are freed
_LEAST_CHARGE = 4_000  # pixels that a tiny texture counts as, since the atlas has few slots


class Renderer:
    def __init__(self, context: arcade.ArcadeContext) -> None:
        self._context = context
        self._textures = _Textures()
        self._atlas = arcade.DefaultTextureAtlas((2048, 2048), ctx=context)
        self._layers: list[_Layer] = []

    def draw(
        self, layers: Sequence[Sequence[Mark]], width: float, height: float, *, clear: bool = True
    ) -> None:
        """Fill the active framebuffer, taken to be `width` by `height` pixels."""
        while len(self._layers) < len(layers):
            self._layers.append(_Layer(self._atlas, self._textures))
        for layer, marks in zip(self._layers, layers, strict=True):
            layer.show(marks)
        if clear:
            self._context.active_framebuffer.clear(color=theme.BACKDROP)
        self._context.view_matrix = Mat4()
        self._context.projection_matrix = Mat4.orthogonal_projection(0, width, -height, 0, -1, 1)
        for layer in self._layers:
            layer.sprites.draw()

    def photograph(self, layers: Sequence[Sequence[Mark]], width: int, height: int) -> Image.Image:
        """Draw off the screen, which works whether or not a window is showing."""
        target = self._context.framebuffer(
            color_attachments=[self._context.texture((width, height))]
        )
        with target.activate():
            self.draw(layers, width, height)
        image = Image.frombytes("RGBA", (width, height), target.read(components=4))
        self._context.gc()
        return image.convert("RGB").transpose(Image.Transpose.FLIP_TOP_BOTTOM)


class _Textures:
    """Renders each texture once, and drops those unused for two generations."""

    def __init__(self) -> None:
        self._young: dict[TextureSpec, arcade.Texture] = {}
        self._old: dict[TextureSpec, arcade.Texture] = {}
        self._pixels = 0
        self._serial = count()

    def get(self, spec: TextureSpec) -> arcade.Texture:
        texture = self._young.get(spec)
        if texture is None:
            if self._pixels > _GENERATION:
                self._young, self._old, self._pixels = {}, self._young, 0
            texture = self._young[spec] = self._old.get(spec) or self._render(spec)
        return texture

    def _render(self, spec: TextureSpec) -> arcade.Texture:
        """A clear rim gives smooth edges. A side of one pixel is for stretching, so has none."""
        image = spec.render()
        across, down = int(image.width > 1), int(image.height > 1)
        size = image.width + 2 * across, image.height + 2 * down
        rimmed = image.resize(size, Image.Resampling.NEAREST)  # or an edge would fade to black
        rimmed.putalpha(0)
        rimmed.paste(image, (across, down))
        self._pixels += max(_LEAST_CHARGE, image.width * image.height)
        return arcade.Texture(
            rimmed,
            hash=f"goap-{next(self._serial)}",
            hit_box_algorithm=arcade.hitbox.algo_bounding_box,
        )


class _Layer:
    def __init__(self, atlas: arcade.DefaultTextureAtlas, textures: _Textures) -> None:
        self.sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(atlas=atlas)
        self._textures = textures
        self._marks: Sequence[Mark] = ()

    def show(self, marks: Sequence[Mark]) -> None:
        shown, sprites = self._marks, self.sprites
        if marks is shown:
            return
        for index, mark in enumerate(marks):
            old = shown[index] if index < len(shown) else None
            if mark == old:
                continue
            spec, x, y, width, height, angle, tint = mark
            if old is None:
                sprites.append(arcade.Sprite(self._textures.get(spec)))
            sprite = sprites[index]
            sprite.position = x, -y
            if old is None or (spec, width, height) != (old.spec, old.width, old.height):
                texture = sprite.texture = self._textures.get(spec)
                sprite.size = _rimmed(width, texture.width), _rimmed(height, texture.height)
            if old is None or angle != old.angle:
                sprite.angle = angle
            if old is None or tint != old.tint:
                sprite.color = tint if len(tint) == 4 else (*tint, 255)
        while len(sprites) > len(marks):
            sprites.pop()
        self._marks = marks


def _rimmed(length: float, texels: int) -> float:
    """The sprite's length that shows the inside of the rim at `length`.

    arcade samples from the middle of the first texel to the middle of the last.
    """
    return length if texels == 1 else length * (texels - 1) / (texels - 2)
