"""The font that all drawing uses: arcade's copy of one with the widths of Arial.

Graphs and paths are drawn where there is no arcade too, with matplotlib's wider font.
"""

from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

_FONTS = {
    "arcade": ("resources/system/fonts/ttf/Liberation/Liberation_Sans_", "Regular", "Bold"),
    "matplotlib": ("mpl-data/fonts/ttf/DejaVuSans", "", "-Bold"),
}


def load_font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    # Found without importing arcade, which has to wait until we know if there is a screen.
    package = find_spec("arcade") or find_spec("matplotlib")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("drawing text needs matplotlib's font", name="matplotlib")
    family, regular, heavy = _FONTS[package.name]
    file = Path(package.origin).parent / f"{family}{heavy if bold else regular}.ttf"
    return ImageFont.truetype(file, size)
