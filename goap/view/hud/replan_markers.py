"""A brief mark on each agent that has just left a plan unfinished and taken another."""

import math
from collections.abc import Iterable, Mapping

from goap.agents import Agent
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.model import Point
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.render.sketch import Picture, Sketch

LINGER = 1.2  # real seconds, at the speed of the moment; a pause keeps the mark
_COLOUR = (116, 76, 220)


class ReplanMarkers:
    """Compares each frame with the last, so the simulation needs no listener."""

    def __init__(self) -> None:
        self.badge = _badge()
        self._plans: dict[Agent, PlanMonitor | None] = {}
        self._marked: dict[Agent, float] = {}
        self._time = -math.inf

    def look(self, agents: Iterable[Agent], time: float, speed: float) -> Mapping[Agent, float]:
        """The agents to mark, each with how far its mark has faded, from 0 to 1."""
        span = LINGER * speed
        before = self._plans if 0 <= time - self._time <= span else {}
        self._plans, self._time = {}, time
        for agent in agents:
            old, new = before.get(agent), agent.introspect().plan
            self._plans[agent] = new or old
            if old is not None and new is not None and new is not old and _breaks_off(old, new):
                self._marked[agent] = time
        self._marked = {
            agent: since
            for agent, since in self._marked.items()
            if agent in self._plans and time - since < span
        }
        return {agent: (time - since) / span for agent, since in self._marked.items()}

    def draw(self, canvas: Canvas, at: Point, radius: float, faded: float) -> Rect:
        """At the top left of an agent of this radius, clear of its head. Returns the room taken."""
        side = max(10, min(22, 1.5 * radius))
        box = Rect.around((at[0] - 0.55 * radius - side / 2, at[1] - 0.7 * radius), side, side)
        canvas.icon(self.badge, box)
        tint = theme.faded(theme.WHITE, min(1, 3 * (1 - faded)))
        canvas.marks[-1] = canvas.marks[-1]._replace(angle=360 * faded, tint=tint)
        return box


def _breaks_off(old: PlanMonitor, new: PlanMonitor) -> bool:
    """Planning the step just finished again, for the same goal, is no change of course."""
    just_done = [step.name for step in old.plan.steps[: old.done][-1:]]
    repeats = new.goal is old.goal and any(step.name in just_done for step in new.plan.steps)
    return bool(old.steps_left) and not repeats


def _badge() -> Picture:
    """An arrow that turns in a circle."""
    sketch = Sketch.centred(1, 1, detail=128)
    sketch.disc(0, 0, 0.49, theme.WHITE)
    sketch.disc(0, 0, 0.43, _COLOUR)
    turns = map(math.radians, range(10, 271, 20))
    sketch.line([(0.23 * math.cos(t), 0.23 * math.sin(t)) for t in turns], theme.WHITE, 0.1)
    sketch.polygon([(-0.02, -0.39), (0.22, -0.22), (-0.02, -0.05)], theme.WHITE)
    return sketch.picture()
