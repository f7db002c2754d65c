"""What a game tells the window about itself."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

import attrs

from goap.agents import Agent, World
from goap.model import Point
from goap.view.render import theme
from goap.view.render.sketch import Picture
from goap.view.render.theme import Colour
from goap.view.scene.pen import Pen


@attrs.frozen
class Figure:
    """A key figure in the panel."""

    title: str
    text: str


@attrs.frozen
class Chart:
    """A number followed over the run. `read` must change nothing.

    The scale runs from zero to `top`, and grows if a value passes it.
    """

    title: str
    read: Callable[[], float]
    format: str = attrs.field(default="{:g}", kw_only=True)
    top: float = attrs.field(default=1, kw_only=True, validator=attrs.validators.gt(0))
    colour: Colour = attrs.field(default=theme.GOOD, kw_only=True)


@attrs.frozen
class Gauge:
    """A level of the selected agent, from zero to `top`. Above `limit` it is critical.

    For a need that `falls`, it is critical below `limit`.
    """

    title: str
    level: float
    top: float = attrs.field(default=100, kw_only=True, validator=attrs.validators.gt(0))
    limit: float | None = attrs.field(default=None, kw_only=True)
    falls: bool = attrs.field(default=False, kw_only=True)
    colour: Colour = attrs.field(default=theme.GOOD, kw_only=True)


@attrs.frozen
class Label:
    """A few words over an agent. Where there is no room for all, the higher `rank` stays."""

    text: str
    colour: Colour = attrs.field(default=theme.WHITE, kw_only=True)
    rank: int = attrs.field(default=0, kw_only=True)


@attrs.frozen
class LegendEntry:
    picture: Picture
    text: str


@attrs.frozen
class Key:
    """A key of the game's own: one character, in either case. The window's keys come first.

    With `on="point"`, `act` is given the place under the pointer, with `on="cell"` the cell
    there, and with `on="agent"` the selected agent. A sentence that it returns is shown, and so is
    a `ModelError` that it raises.
    `button` is a word or two for the key's button, if the `meaning` is too long for that.
    """

    character: str = attrs.field(validator=attrs.validators.matches_re(r"\S"))
    meaning: str
    act: Callable[..., object]
    on: Literal["point", "cell", "agent"] | None = attrs.field(
        default=None, kw_only=True, validator=attrs.validators.in_(("point", "cell", "agent", None))
    )
    button: str = attrs.field(default="", kw_only=True)


class Scene(Protocol):
    """A world as the window shows it. Only `update` and the `keys` may change the world.

    Subclass it to get the defaults: then `world`, `size` and `draw` are all that you need.

    There is room for four `charts`, read every 2 simulated seconds, six `figures`, twelve `gauges`
    and the buttons of ten `keys`. To keep figures apart, draw each at a `Spacing`'s `spot(agent)`,
    and return that from `spot`. For a large world, draw the ground as a `Mosaic`.
    """

    world: World
    size: tuple[float, float]
    """Width and height in cells, the unit of the agents' positions. y runs down."""
    title: str = "goap"
    speed: float = 1
    """Simulated seconds to a real one, at the start."""
    agent_radius: float = 0.5
    """In cells: how near a click must be, and how far off a label stays."""
    charts: Sequence[Chart] = ()
    legend: Sequence[LegendEntry] = ()
    """Shown under the world."""
    keys: Sequence[Key] = ()

    def draw(self, pen: Pen, selected: Agent | None) -> None:
        """Draw the world, back to front. The window adds labels and the selection."""

    def draw_front(self, pen: Pen, selected: Agent | None) -> None:
        """Draw what should stand in front of the selected agent's ring and route."""

    def update(self, dt: float) -> None:
        self.world.update(dt)

    def is_over(self) -> bool:
        """Whether time has stopped. The window stays open."""
        return False

    def quiet_for(self) -> float:
        """The seconds until there is something to watch, as at night. They pass quickly."""
        return 0

    def clock_text(self) -> str:
        minutes, seconds = divmod(int(self.world.time), 60)
        return f"{minutes}:{seconds:02}"

    def status_text(self) -> str:
        """A short line or two beside the clock."""
        return ""

    def figures(self) -> Sequence[Figure]:
        """The key figures at the top of the panel."""
        return ()

    def spot(self, agent: Agent) -> Point:
        """Where the agent is drawn, and so where its ring and label go and a click finds it."""
        return agent.position[:2]

    def label(self, agent: Agent) -> Label | None:
        """The words over an agent, or None for no label."""
        return None if agent.step is None else Label(agent.step.name.replace("_", " "))

    def describe(self, agent: Agent) -> str:
        """A short line under the selected agent's name."""
        return type(agent).__name__

    def gauges(self, agent: Agent) -> Sequence[Gauge]:
        """The selected agent's levels."""
        return ()

    def portrait(self, agent: Agent) -> Picture | None:
        """A picture by the selected agent's name."""
        return None

    def default_selection(self) -> Agent | None:
        """Who is selected at the start, and when the selected agent leaves the world."""
        return next(iter(self.world.agents), None)


def quiet_seconds(scene: Scene) -> float:
    """`scene.quiet_for()`, which a scene that is no subclass may lack."""
    return scene.quiet_for() if hasattr(scene, "quiet_for") else 0
