"""The survival world as the window shows it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from statistics import fmean

from goap import Agent, Point
from goap.grid import Cell
from goap.view import (
    AddedObjects,
    Chart,
    Figure,
    Gauge,
    Key,
    Label,
    LegendEntry,
    Pen,
    Picture,
    Scene,
    lighter,
)
from survival_sim.body.survivor import Survivor
from survival_sim.combat.ballistics import ShotOutcome
from survival_sim.config.combat import RANGED
from survival_sim.config.levels import FULL, NEEDS
from survival_sim.meddling import meddle
from survival_sim.simulation import Survival
from survival_sim.view import captions, figures, scenery, symbols
from survival_sim.view.creatures import Creatures, is_far
from survival_sim.view.ground import Ground
from survival_sim.view.palette import HEALTH, INK, colours_of
from survival_sim.view.places import Places
from survival_sim.view.shots import Shots
from survival_sim.view.vision import WEDGE, Vision

MOST_CONES = 16  # in view: more would hide the ground, and a crowd must stay quick to draw
MOST_NAMED = 8  # survivors: with more, a name in each label would hide them
MOST_CHARTS = 3
MOST_TEAMS = 5  # in the panel and the legend
_SHOT_WORDS = {ShotOutcome.HIT: "hit", ShotOutcome.MISS: "miss", ShotOutcome.COVER: "stopped"}


class SurvivalScene(Scene):
    title = "Survival: every need is a goal"
    speed = 2

    def __init__(self, sim: Survival, earlier: SurvivalScene | None = None) -> None:
        """The painted map of an `earlier` scene of the run is reused, to make a rewind quick."""
        self.sim, self.world = sim, sim.world
        width, height = self.size = sim.terrain.width, sim.terrain.height
        # Figures are drawn larger on a large map, where a cell is only a few pixels.
        # Rivals fight at close quarters, so they are drawn smaller.
        self._teams = figures.number_teams(survivor.team for survivor in sim.survivors)
        across = 48 if len(self._teams) == 1 else 60
        size = max(0.8, width / across, height / (0.75 * across))
        if size > 2:  # so large a map is read by zooming in
            size = 1.3
        self.agent_radius = 0.85 * size
        self.ground: Ground = Ground(sim.terrain, earlier.ground if earlier else None)
        self._size, self._names_all = size, len(sim.survivors) <= MOST_NAMED
        self._places, self._shots = Places(sim, size), Shots(self._teams, size)
        self._creatures, self._vision = Creatures(sim, self._teams, size), Vision(sim.terrain)
        self._added = AddedObjects(sim, 1.6 * size)
        self.charts = _charts(sim, self._teams)
        self.legend = self._legend()
        self.keys = _keys(sim)

    def update(self, dt: float) -> None:
        self.sim.update(dt)

    def is_over(self) -> bool:
        return self.sim.is_over

    def draw(self, pen: Pen, selected: Agent | None) -> None:
        self.ground.draw(pen)
        self._creatures.limit_spacing_to_view(pen)
        others = []
        if not is_far(pen, self._size):
            in_view = (s for s in _living(self.sim) if pen.shows(s.position, WEDGE))
            others = [survivor for survivor in in_view if survivor is not selected]
            others = others if len(others) <= MOST_CONES else []
        for other in others:
            colour = lighter(figures.team_colour(self._teams[other.team]), 0.8)
            self._vision.draw_wedge(pen, other, other.sight, colour)
        self._places.draw(pen)
        self._creatures.draw_dead(pen)
        if isinstance(selected, Survivor):
            self._vision.draw_fog(pen, selected, selected.sight)
            self._places.draw_memory(pen, selected, self._creatures)
        for other in others:
            self._creatures.draw_route(pen, other)
        self._added.draw(pen)

    def draw_front(self, pen: Pen, selected: Agent | None) -> None:
        def is_seen(agent: Agent) -> bool:
            return not isinstance(selected, Survivor) or self._vision.is_clear(agent.position)

        self._creatures.draw_living(pen, is_seen)
        self._shots.draw(pen, self.sim.combat.attacks.shots, self.world.time)

    def status_text(self) -> str:
        return self.sim.scenario.name

    def figures(self) -> list[Figure]:
        survivors = self.sim.survivors
        plans = Figure("Plans", f"{self.sim.plans:,}")
        if len(self._teams) > 1:
            teams = islice(self._teams, MOST_TEAMS)
            return [*(_headcount(t, [s for s in survivors if s.team == t]) for t in teams), plans]
        had = {kind: sum(s.consumed_counts[kind] for s in survivors) for kind in ("food", "drink")}
        consumed = Figure("Meals · drinks", " · ".join(map(_short, had.values())))
        return [_headcount("Alive", survivors), consumed, plans]

    def spot(self, agent: Agent) -> Point:
        return self._creatures.spot(agent)

    def label(self, agent: Agent) -> Label | None:
        return captions.caption(agent, is_named=self._names_all)

    def describe(self, agent: Agent) -> str:
        return captions.describe(agent, self.sim.teams)

    def gauges(self, agent: Agent) -> list[Gauge]:
        drives = agent.drives if isinstance(agent, Survivor) else {}
        gauges = [
            Gauge(
                need.replace("_", " ").capitalize(),
                agent.facts[need],
                top=FULL,
                limit=drives[need].level_at(drives[need].critical),
                falls=drives[need].falls,
                colour=colour,
            )
            for need, colour in colours_of(drives).items()
        ]
        # Before any added needs, as the panel leaves out the last if there are too many.
        gauges.insert(len(NEEDS), Gauge("Health", agent.facts["health"], top=FULL, colour=HEALTH))
        return gauges

    def portrait(self, agent: Agent) -> Picture:
        return self._creatures.portrait(agent)

    def default_selection(self) -> Agent | None:
        """The survivor with the most to show: a long plan, then a full memory."""

        def interest(survivor: Survivor) -> tuple[int, int]:
            steps = 0 if survivor.plan is None else len(survivor.plan.steps)
            return steps, sum(map(len, survivor.memory.values()))

        return max(_living(self.sim), key=interest, default=None)

    def _legend(self) -> list[LegendEntry]:
        sim, members = self.sim, {survivor.team: survivor for survivor in self.sim.survivors}
        entries = [
            (self.portrait(member), team) for team, member in islice(members.items(), MOST_TEAMS)
        ]
        entries += [(self.portrait(predator), "predator") for predator in sim.predators[:1]]
        if sim.teams:
            equipment = self._creatures.equipment
            entries += [(equipment.star, "leader"), (equipment.pennant, "on an order")]
        entries += [(symbols.brackets(INK), "remembered"), (self._places.stale, "stale")]
        if sim.terrain.cover:
            entries.append((scenery.low_wall(), "cover"))
        if any(RANGED in survivor.weapons for survivor in sim.survivors):
            entries += [(self._shots.endings[end], word) for end, word in _SHOT_WORDS.items()]
        entries += [(art, kind.replace("_", " ")) for kind, art in self._places.pictures.items()]
        return [LegendEntry(picture.trimmed(), text) for picture, text in entries]


def _keys(sim: Survival) -> list[Key]:
    def drop(what: str) -> Callable[[Cell], str]:
        return lambda cell: meddle(sim, what, at=list(cell))

    return [
        Key("E", "Drop something to eat", drop("food"), on="cell", button="Food"),
        Key("P", "Drop a predator", drop("predator"), on="cell", button="Predator"),
        Key("W", "Drop a wall", drop("wall"), on="cell", button="Wall"),
    ]


def _living(sim: Survival) -> list[Survivor]:
    return [survivor for survivor in sim.survivors if survivor.alive]


def _headcount(title: str, survivors: Sequence[Survivor]) -> Figure:
    alive = sum(survivor.alive for survivor in survivors)
    if len(survivors) < 1000:
        return Figure(title, f"{alive} of {len(survivors)}")
    return Figure(f"{title}, of {len(survivors):,}", f"{alive:,}")


def _short(count: int) -> str:
    return str(count) if count < 1000 else f"{count / 1000:.{int(count < 9950)}f}k"


def _charts(sim: Survival, teams: Mapping[str, int]) -> list[Chart]:
    """Between rivals, the health that each side has left. Otherwise the needs that kill."""

    def mean(need: str) -> Callable[[], float]:
        return lambda: fmean([survivor.facts[need] for survivor in _living(sim)] or [0])

    def health(team: str) -> Callable[[], float]:
        members = [survivor for survivor in sim.survivors if survivor.team == team]
        return lambda: sum(member.facts["health"] for member in members) / len(members)

    if len(teams) > 1:
        lines = [
            (f"Health: {team}", health(team), lighter(figures.team_colour(number), 0.4))
            for team, number in islice(teams.items(), 2)
        ]
    else:
        deadly = [name for name, drive in sim.drives.items() if drive.kills][:MOST_CHARTS]
        lines = [(f"Mean {need}", mean(need), colours_of(sim.drives)[need]) for need in deadly]
    return [Chart(title, read, format="{:.0f}", top=FULL, colour=hue) for title, read, hue in lines]
