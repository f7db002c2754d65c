"""A picture of a path on its map. It needs no OpenGL."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from goap.grid import Grid
from goap.grid.geometry import Corner

_FLOOR, _WALL, _EDGE = (246, 240, 226), (74, 82, 104), (30, 33, 42)
_PATH, _START, _GOAL = (240, 130, 20), (30, 150, 90), (200, 50, 60)
_SIDE = 1000  # pixels that the map's longer side aims at
_LARGEST_CELL = 48
_MARGIN = 16
_OVERSAMPLING = 2  # Pillow does not smooth the edges of lines


def draw_path(grid: Grid, start: Corner, goal: Corner, points: Sequence[Corner]) -> Image.Image:
    """The start is a disc and the goal a square, so that colour is not the only signal."""
    cell = min(_LARGEST_CELL, max(1, _SIDE // max(grid.width, grid.height))) * _OVERSAMPLING
    margin = _MARGIN * _OVERSAMPLING
    walls = bytes(grid.is_blocked(x, y) for y in range(grid.height) for x in range(grid.width))
    ground = Image.frombytes("P", (grid.width, grid.height), walls)
    ground.putpalette((*_FLOOR, *_WALL))
    width, height = grid.width * cell, grid.height * cell
    image = Image.new("RGB", (width + 2 * margin, height + 2 * margin), _EDGE)
    image.paste(ground.resize((width, height), Image.Resampling.NEAREST), (margin, margin))

    def pixel(corner: Corner) -> tuple[int, int]:
        return margin + corner[0] * cell, margin + corner[1] * cell

    def box(corner: Corner, radius: int) -> tuple[int, int, int, int]:
        (x, y), reach = pixel(corner), radius * _OVERSAMPLING
        return x - reach, y - reach, x + reach, y + reach

    pen = ImageDraw.Draw(image)
    if len(points) > 1:
        pen.line([pixel(corner) for corner in points], _PATH, 3 * _OVERSAMPLING, joint="curve")
    for corner in points[1:-1]:
        pen.ellipse(box(corner, 4), _PATH)
    pen.ellipse(box(start, 9), _START, _FLOOR, 2 * _OVERSAMPLING)
    pen.rectangle(box(goal, 8), _GOAL, _FLOOR, 2 * _OVERSAMPLING)
    return image.reduce(_OVERSAMPLING)
