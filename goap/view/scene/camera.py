"""Which part of the world is on the screen."""

from goap.model import Point
from goap.view.render.layout import Rect

_FILL = 0.975  # of the viewport, when the whole world is shown
_CLOSEST_CELLS = 6  # across the viewport's shorter side


class Camera:
    """Maps cells to pixels. At a `zoom` of 1 the whole world fits the viewport."""

    def __init__(self, world_size: tuple[float, float], viewport: Rect) -> None:
        self.world_size = world_size
        self.viewport = viewport
        self.fit()

    def fit(self) -> None:
        self.zoom = 1.0
        self.centre: Point = (self.world_size[0] / 2, self.world_size[1] / 2)

    @property
    def fitted_scale(self) -> float:
        width, height = self.world_size
        return _FILL * min(self.viewport.width / width, self.viewport.height / height)

    @property
    def scale(self) -> float:
        """Pixels to a cell."""
        return self.fitted_scale * self.zoom

    def to_screen(self, point: Point) -> Point:
        (x, y), scale = self.viewport.centre, self.scale
        return x + (point[0] - self.centre[0]) * scale, y + (point[1] - self.centre[1]) * scale

    def to_world(self, pixel: Point) -> tuple[float, float]:
        (x, y), scale = self.viewport.centre, self.scale
        return self.centre[0] + (pixel[0] - x) / scale, self.centre[1] + (pixel[1] - y) / scale

    def zoom_about(self, pixel: Point, factor: float) -> None:
        """Zoom, keeping what is under `pixel` there. Zooming out past the fit recentres."""
        if self.zoom * factor < 1 - 1e-9:
            self.fit()
            return
        anchor = self.to_world(pixel)
        closest = min(self.viewport.width, self.viewport.height) / _CLOSEST_CELLS
        self.zoom = min(self.zoom * factor, max(2, closest / self.fitted_scale))
        x, y = self.to_screen(anchor)
        self.pan(pixel[0] - x, pixel[1] - y)

    def pan(self, dx: float, dy: float) -> None:
        """Drag the world by some pixels, but never out of the middle of the viewport."""
        width, height = self.world_size
        x, y = self.centre[0] - dx / self.scale, self.centre[1] - dy / self.scale
        self.centre = (min(max(x, 0), width), min(max(y, 0), height))
