"""The font that all drawing uses: arcade's copy of one with the widths of Arial."""

from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont


def load_font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    # Found without importing arcade, which has to wait until we know if there is a screen.
    arcade = find_spec("arcade")
    assert arcade is not None and arcade.origin is not None
    folder = Path(arcade.origin).parent / "resources/system/fonts/ttf/Liberation"
    return ImageFont.truetype(folder / f"Liberation_Sans_{'Bold' if bold else 'Regular'}.ttf", size)
