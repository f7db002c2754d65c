"""Pictures of a scene, with no window shown and no screen needed."""

from contextlib import AbstractContextManager
from os import PathLike

from PIL import Image

from goap.agents import Agent
from goap.errors import InputError
from goap.files import atomic_output
from goap.view.hud.frame import FrameComposer
from goap.view.output.display import open_hidden_window
from goap.view.render.layout import SMALLEST_WINDOW
from goap.view.scene.scene import Scene
from goap.view.session.viewer import Viewer

DEFAULT_SIZE = (1600, 900)
LARGEST_SIDE = 8192


class Photographer(AbstractContextManager["Photographer"]):
    """Make one before the run, so that the charts see all of it. Raises `NoDisplay`.

    `speed` is the one that the panel states, by default the scene's own.
    """

    def __init__(
        self, scene: Scene, *, size: tuple[int, int] = DEFAULT_SIZE, speed: float | None = None
    ) -> None:
        (width, height), (least_width, least_height) = size, SMALLEST_WINDOW
        if not (least_width <= width <= LARGEST_SIDE and least_height <= height <= LARGEST_SIDE):
            raise InputError(
                f"a picture must be from {least_width} × {least_height} to "
                f"{LARGEST_SIDE} × {LARGEST_SIDE} pixels, not {width} × {height}"
            )
        self._window = open_hidden_window()
        from goap.view.render.renderer import Renderer

        self._size = size
        self._renderer = Renderer(self._window.ctx)
        self._viewer = Viewer(scene, size)
        self._viewer.speed = speed or scene.speed
        self._composer = FrameComposer(self._viewer)

    def image(self, *, selected: Agent | None = None) -> Image.Image:
        """The scene as it is now, showing the mind of `selected` or of the scene's own choice."""
        self._viewer.select(selected or self._viewer.scene.default_selection())
        self._window.switch_to()
        self._window.ctx.activate(self._window.ctx)
        layers = [*self._composer.world(), self._composer.surround()]
        return self._renderer.photograph(layers, *self._size)

    def save(self, path: str | PathLike[str], *, selected: Agent | None = None) -> None:
        """Write `image()` as a PNG file, whole or not at all."""
        image = self.image(selected=selected)
        with atomic_output(path) as draft:
            image.save(draft, "PNG")

    def close(self) -> None:
        self._viewer.close()
        if not self._window.closed:
            self._window.close()

    def __exit__(self, *_: object) -> None:
        self.close()
