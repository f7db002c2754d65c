"""What the person has chosen in the inspector, and where its controls were last drawn."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from goap.agents import Agent
from goap.model import Point
from goap.view.render.layout import Rect

if TYPE_CHECKING:
    from goap.analysis.outline import Node

T = TypeVar("T")
Page = Literal["Plan", "Why", "Facts", "Graph"]
PAGES: tuple[Page, ...] = get_args(Page)


class InspectorState:
    """Drawing registers the controls, in pixels, so a click hits what was on the screen."""

    def __init__(self) -> None:
        self.page: Page = "Plan"
        self.shows_details = False
        """Whether the Why page gives names and figures in place of sentences."""
        self.node: Node | None = None
        """The node of the graph that was clicked."""
        self.scrolled: dict[str, float] = {}
        """By list. One that is not here follows the running step, or stays at its top."""
        self._agent: Agent | None = None
        self._plan: object = None
        self._buttons: list[tuple[Rect, Callable[[Point], None]]] = []
        self._wheels: list[tuple[Rect, Callable[[float], None]]] = []
        self._covered: list[Rect] = []
        self._kept: dict[Hashable, tuple[object, object]] = {}

    def turn_page(self) -> None:
        self.page = PAGES[(PAGES.index(self.page) + 1) % len(PAGES)]

    def covers(self, pixel: Point) -> bool:
        return any(rect.contains(pixel) for rect in self._covered)

    def click(self, pixel: Point) -> bool:
        """Whether the inspector took the click."""
        for rect, press in reversed(self._buttons):
            if rect.contains(pixel):
                press(pixel)
                return True
        return self.covers(pixel)

    def scroll(self, pixel: Point, notches: float) -> bool:
        """Whether the inspector took the turn of the wheel. Positive notches go up."""
        for rect, turn in reversed(self._wheels):
            if rect.contains(pixel):
                turn(notches)
                return True
        return self.covers(pixel)

    # For the drawing code

    def begin(self, agent: Agent | None) -> None:
        """Start a picture. Lists go back to following when the agent or its plan is new."""
        self._buttons, self._wheels, self._covered = [], [], []
        plan = None if agent is None else agent.plan
        if agent is not self._agent:
            self.node, self.scrolled, self._kept = None, {}, {}
        elif plan is not self._plan:
            self.scrolled.pop("plan", None)
        self._agent, self._plan = agent, plan

    def cover(self, rect: Rect) -> None:
        self._covered.append(rect)

    def on_click(self, rect: Rect, press: Callable[[Point], None]) -> None:
        self._buttons.append((rect, press))

    def on_wheel(self, rect: Rect, turn: Callable[[float], None]) -> None:
        self._wheels.append((rect, turn))

    def knows(self, topic: Hashable, key: object) -> bool:
        return topic in self._kept and self._kept[topic][0] == key

    def keep(self, topic: Hashable, key: object, work_out: Callable[[], T]) -> T:
        """What `work_out` gave on this topic, until `key` or the agent changes."""
        if not self.knows(topic, key):
            self._kept[topic] = key, work_out()
        return self._kept[topic][1]  # type: ignore[return-value]

    def forget(self, topic: Hashable) -> None:
        self._kept.pop(topic, None)
