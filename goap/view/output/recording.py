"""A GIF of a scene, with no window shown and no screen needed."""

from contextlib import AbstractContextManager
from os import PathLike

from goap.agents import Agent
from goap.view.output.gif import GifFrames
from goap.view.output.screenshot import Photographer
from goap.view.scene.scene import Scene

FRAME_SECONDS = 0.12
MAX_FRAMES = 125


class Recording(AbstractContextManager["Recording"]):
    """Make one before a run of `seconds`, and `capture` every `interval`. Raises `NoDisplay`."""

    def __init__(self, scene: Scene, *, seconds: float, size: tuple[int, int] = (960, 540)) -> None:
        self.interval = max(scene.speed * FRAME_SECONDS, seconds / MAX_FRAMES)
        """The simulated seconds between frames: the scene's own speed, or faster for a long run."""
        self._scene, self._start = scene, scene.world.time
        speed = float(f"{self.interval / FRAME_SECONDS:.3g}")
        self._photographer = Photographer(scene, size=size, speed=speed)
        self._frames = GifFrames(most=MAX_FRAMES + 10)  # some spare, for the two ends of the run
        self._followed: Agent | None = None

    def capture(self) -> None:
        """Take a frame. It follows one agent for as long as that one is in the world."""
        if self._followed is None or not self._followed.in_world:
            has_begun = self._scene.world.time > self._start  # no agent has a plan before then
            self._followed = self._scene.default_selection() if has_begun else None
        self._frames.add(self._photographer.image(selected=self._followed))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a GIF that loops, whole or not at all."""
        if not self._frames:
            self.capture()
        self._frames.save(path, frame_seconds=FRAME_SECONDS)

    def __exit__(self, *_: object) -> None:
        self._photographer.close()
