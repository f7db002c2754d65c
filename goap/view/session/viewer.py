"""What the person watching controls: time, the camera and the selection."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

from goap.agents import Agent
from goap.agents.harness.replay import Replay
from goap.agents.runtime.clock import TICK
from goap.errors import GoapError, ModelError
from goap.model import Point
from goap.view.inspector.state import InspectorState
from goap.view.render.layout import WindowLayout
from goap.view.scene.camera import Camera
from goap.view.scene.scene import Key, Scene, quiet_seconds
from goap.view.session.chart_history import ChartHistory
from goap.view.session.frame_budget import run_for_a_slice
from goap.view.session.playback import Playback

SPEEDS = (0.25, 0.5, 1, 2, 5, 10, 20, 60, 120, 300, 600)
QUIET_SPEED = 10_000  # a night in about four seconds
STEP = 0.1
"""The real seconds that one step is worth, so a step is longer at a higher speed."""
_LONGEST_FRAME = 0.1  # a machine that cannot keep up runs slower, rather than freezing
_ZOOM_PER_NOTCH = 2**0.25
_CLICK_REACH = 14  # pixels, however small the agents are drawn
NOTICE_SECONDS = 4


class Notice(NamedTuple):
    text: str
    is_refusal: bool = False


class Saves(Protocol):
    """Each says what it did, or raises a `GoapError` and leaves the game as it was."""

    def save(self) -> str: ...
    def load(self) -> str: ...


class Viewer:
    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        self._show(scene)
        self.playback: Playback | None = None
        self.saves: Saves | None = None
        self._make_scene: Callable[[], Scene] = lambda: scene
        self.layout = WindowLayout.of(*size, has_bar=bool(scene.keys))
        self.camera = Camera(scene.size, self.layout.world)
        self.inspector = InspectorState()
        self.speed = scene.speed
        self.paused = False
        self.shows_help = False
        self.shows_labels = True
        self.pointer: Point | None = None
        self.pending_key: Key | None = None
        """A key that waits for a click to tell it where."""
        self.notice: Notice | None = None
        self._notice_left = 0.0
        self._step_left = 0.0  # simulated seconds of a step too long for one frame
        self._deselected = False
        self._followed: str | None = None  # the selection's name, which outlives a rewind

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        self.history = ChartHistory(scene.world, scene.charts, partial(quiet_seconds, scene))
        self._selected: Agent | None = None
        self._start = scene.world.time

    def play(self, replay: Replay[Any], make_scene: Callable[[], Scene]) -> None:
        """Let a replay drive the scene. `make_scene` is called again after each rewind."""
        self.playback, self._make_scene = Playback(replay, self._show_anew), make_scene
        self.resize(round(self.layout.window.width), round(self.layout.window.height))

    def offer_saves(self, saves: Saves, make_scene: Callable[[], Scene]) -> None:
        """`make_scene` is called again after each load."""
        self.saves, self._make_scene = saves, make_scene

    def _show_anew(self) -> None:
        self.history.close()
        self._show(self._make_scene())
        self.notice = self.pending_key = None  # they were of the scene before
        self._step_left = 0

    def resize(self, width: int, height: int) -> None:
        has_bar = bool(self.scene.keys) or self.playback is not None
        self.layout = WindowLayout.of(width, height, has_bar=has_bar)
        self.camera.viewport = self.layout.world

    def close(self) -> None:
        self.history.close()

    # Time

    @property
    def is_over(self) -> bool:
        return self.scene.is_over() if self.playback is None else self.playback.replay.is_over

    @property
    def is_skipping(self) -> bool:
        return quiet_seconds(self.scene) > 0

    def advance(self, real_seconds: float) -> None:
        real_seconds = min(real_seconds, _LONGEST_FRAME)
        self._notice_left -= real_seconds
        if self._notice_left <= 0:
            self.notice = None
        if self.playback is not None and self.playback.is_busy:
            self._step_left = 0
            self.playback.catch_up(real_seconds)
        elif self.paused:
            self._step_left = run_for_a_slice(self._run, self._step_left)
        else:
            self._step_left = 0
            if self.is_skipping:
                run_for_a_slice(self._run_if_quiet, real_seconds * QUIET_SPEED)
            else:
                run_for_a_slice(self._run, real_seconds * self.speed)

    def step(self) -> None:
        self.paused = True
        if self.playback is None or not self.playback.is_busy:
            self._step_left = run_for_a_slice(self._run, STEP * self.speed)

    def _run_if_quiet(self, seconds: float) -> None:
        """Asked at each stride, so that what ends the quiet is seen from its start."""
        if quiet := quiet_seconds(self.scene):
            self._run(min(seconds, max(quiet, TICK)))

    def _run(self, seconds: float) -> None:
        if self.is_over:
            return
        if self.playback is None:
            self.scene.update(seconds)
            return
        replay = self.playback.replay
        before = len(replay.deeds)
        replay.advance(seconds)
        if len(replay.deeds) > before:
            self.say(f"As recorded: {replay.deeds[-1]}")

    def seek(self, x: float) -> None:
        """Go to the time that lies at this pixel of the timeline."""
        if self.playback is not None:
            self._follow_selection()
            track = self.layout.track
            self.playback.seek(self.playback.replay.duration * (x - track.left) / track.width)

    def skip(self, direction: int) -> None:
        if self.playback is not None:
            self._follow_selection()
            self.playback.skip(direction)

    def _follow_selection(self) -> None:
        if self._followed is None and self.selected is not None:
            self._followed = self.selected.name

    def toggle_pause(self) -> None:
        self.paused, self._step_left = not self.paused, 0

    def faster(self) -> None:
        self.speed = min((speed for speed in SPEEDS if speed > self.speed), default=self.speed)

    def slower(self) -> None:
        self.speed = max((speed for speed in SPEEDS if speed < self.speed), default=self.speed)

    # Saving

    def save(self) -> None:
        if self.saves is not None:
            self._say_outcome(self.saves.save)

    def load(self) -> None:
        if self.saves is not None:
            self._say_outcome(partial(self._load, self.saves))

    def _load(self, saves: Saves) -> str:
        outcome, selected = saves.load(), self.selected
        self._show_anew()
        self._followed = None if selected is None else selected.name
        return outcome

    def _say_outcome(self, act: Callable[[], str]) -> None:
        self.pending_key, self.shows_help = None, False  # either would hide it
        try:
            self.say(act())
        except GoapError as error:
            self.say(f"Not done: {error}", is_refusal=True)

    # The scene's own keys

    def use(self, key: Key, pixel: Point | None) -> None:
        """A key that needs a place, and has none at `pixel`, waits for a click."""
        self.pending_key = None
        if self.playback is not None:
            self.say("A replay cannot be meddled with", is_refusal=True)
        elif key.on is None:
            self._act(key)
        elif key.on == "agent" and self.selected is None:
            self.say("Select someone first", is_refusal=True)
        elif key.on == "agent":
            self._act(key, self.selected)
        elif pixel is not None and self.shows_world_at(pixel):
            x, y = self.camera.to_world(pixel)
            self._act(key, (math.floor(x), math.floor(y)) if key.on == "cell" else (x, y))
        else:
            self.pending_key = key

    def _act(self, key: Key, *subject: object) -> None:
        try:
            outcome = key.act(*subject)
        except ModelError as refusal:
            self.say(str(refusal), is_refusal=True)
        else:
            if isinstance(outcome, str) and outcome:
                self.say(outcome)

    def say(self, text: str, *, is_refusal: bool = False) -> None:
        self.notice = Notice(text[:1].upper() + text[1:], is_refusal)
        self._notice_left = NOTICE_SECONDS

    # What is shown

    def shows_world_at(self, pixel: Point) -> bool:
        return self.layout.world.contains(pixel) and not self.inspector.covers(pixel)

    def turn_page(self) -> None:
        self.inspector.turn_page()

    def toggle_help(self) -> None:
        self.shows_help = not self.shows_help

    def toggle_labels(self) -> None:
        self.shows_labels = not self.shows_labels

    def fit(self) -> None:
        self.camera.fit()

    @property
    def selected(self) -> Agent | None:
        world = self.scene.world
        name = self._followed
        if name is not None and name in world and isinstance(world[name], Agent):
            self._selected = world[name]
        if self._deselected or (self._selected is not None and self._selected.in_world):
            return self._selected
        agent = self.scene.default_selection()
        if world.time > self._start:  # no agent has a plan until then
            self._selected = agent
        return agent

    def select(self, agent: Agent | None) -> None:
        self._selected, self._deselected, self._followed = agent, agent is None, None

    def select_next(self) -> None:
        agents, selected = self.scene.world.agents, self.selected
        if agents:
            index = -1 if selected is None else agents.index(selected)
            self.select(agents[(index + 1) % len(agents)])

    def scroll(self, pixel: Point, notches: float) -> None:
        if not self.inspector.scroll(pixel, notches) and self.shows_world_at(pixel):
            self.camera.zoom_about(pixel, _ZOOM_PER_NOTCH**notches)

    def click(self, pixel: Point) -> None:
        """Give a pending key its place, or else select the nearest agent within reach, if any."""
        if self.inspector.click(pixel) or not self.shows_world_at(pixel):
            return
        if self.pending_key is not None:
            self.use(self.pending_key, pixel)
            return
        point = self.camera.to_world(pixel)
        reach = max(1.3 * self.scene.agent_radius, _CLICK_REACH / self.camera.scale)

        def distance(agent: Agent) -> float:
            return math.dist(self.scene.spot(agent), point)

        near = (agent for agent in self.scene.world.agents if distance(agent) <= reach)
        self.select(min(near, key=distance, default=None))
