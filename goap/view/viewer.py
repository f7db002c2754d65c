"""What the person watching controls: time, the camera and the selection."""

from __future__ import annotations

import math

from goap.agents import Agent
from goap.model import Point
from goap.view.camera import Camera
from goap.view.history import History
from goap.view.layout import Layout
from goap.view.scene import Scene

SPEEDS = (0.25, 0.5, 1, 2, 5, 10, 20, 60, 120, 300, 600)
STEP = 0.1
"""The real seconds that one step is worth, so a step is longer at a higher speed."""
_LONGEST_FRAME = 0.1  # a machine that cannot keep up runs slower, rather than freezing
_CLICK_REACH = 14  # pixels, however small the agents are drawn


class Viewer:
    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        self.scene = scene
        self.history = History(scene.world, scene.charts)
        self.layout = Layout.of(*size)
        self.camera = Camera(scene.size, self.layout.world)
        self.speed = scene.speed
        self.paused = False
        self.shows_help = False
        self.shows_labels = True
        self._selected: Agent | None = None
        self._deselected = False
        self._start = scene.world.time

    def resize(self, width: int, height: int) -> None:
        self.layout = Layout.of(width, height)
        self.camera.viewport = self.layout.world

    # Time

    def advance(self, real_seconds: float) -> None:
        if not self.paused:
            self._run(min(real_seconds, _LONGEST_FRAME))

    def step(self) -> None:
        self.paused = True
        self._run(STEP)

    def _run(self, real_seconds: float) -> None:
        if not self.scene.is_over():
            self.scene.update(real_seconds * self.speed)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def faster(self) -> None:
        self.speed = min((speed for speed in SPEEDS if speed > self.speed), default=self.speed)

    def slower(self) -> None:
        self.speed = max((speed for speed in SPEEDS if speed < self.speed), default=self.speed)

    # What is shown

    def toggle_help(self) -> None:
        self.shows_help = not self.shows_help

    def toggle_labels(self) -> None:
        self.shows_labels = not self.shows_labels

    def fit(self) -> None:
        self.camera.fit()

    @property
    def selected(self) -> Agent | None:
        if self._deselected or (self._selected is not None and self._selected.in_world):
            return self._selected
        agent = self.scene.default_selection()
        if self.scene.world.time > self._start:  # until then there are no plans to choose by
            self._selected = agent
        return agent

    def select(self, agent: Agent | None) -> None:
        self._selected, self._deselected = agent, agent is None

    def select_next(self) -> None:
        agents, selected = self.scene.world.agents, self.selected
        if agents:
            index = -1 if selected is None else agents.index(selected)
            self.select(agents[(index + 1) % len(agents)])

    def click(self, pixel: Point) -> None:
        """Select the nearest agent within reach, or nobody."""
        if not self.layout.world.contains(pixel):
            return
        point = self.camera.to_world(pixel)
        reach = max(1.3 * self.scene.agent_radius, _CLICK_REACH / self.camera.scale)

        def distance(agent: Agent) -> float:
            return math.dist(self.scene.spot(agent), point)

        near = (agent for agent in self.scene.world.agents if distance(agent) <= reach)
        self.select(min(near, key=distance, default=None))
