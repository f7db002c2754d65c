"""The survival world as the window shows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from goap import Agent, Point
from goap.view import Chart, Figure, Gauge, Label, LegendEntry, Pen, Picture, Scene, lighter
from survival_sim.combat.ballistics import Outcome
from survival_sim.combat.odds import RANGED
from survival_sim.scenario import FULL
from survival_sim.simulation import Survival
from survival_sim.survivor import Survivor
from survival_sim.view import captions, figures, scenery, symbols
from survival_sim.view.creatures import Creatures
from survival_sim.view.ground import ground
from survival_sim.view.palette import HEALTH, INK, NEEDS
from survival_sim.view.places import Places, recollections
from survival_sim.view.shots import Shots
from survival_sim.view.vision import Vision

MOST_CONES = 24  # more would hide the ground, and a crowd must stay quick to draw
MOST_TEAMS = 5  # in the panel and the legend
_SHOT_WORDS = {Outcome.HIT: "hit", Outcome.MISS: "miss", Outcome.COVER: "stopped"}


class SurvivalScene(Scene):
    title = "Survival: every need is a goal"
    speed = 2

    def __init__(self, sim: Survival) -> None:
        self.sim, self.world = sim, sim.world
        width, height = self.size = sim.terrain.width, sim.terrain.height
        # Figures are larger than life on a large map, where a cell is only a few pixels.
        # Rivals fight at close quarters, so they are drawn smaller.
        self._teams = figures.number_teams(survivor.team for survivor in sim.survivors)
        across = 48 if len(self._teams) == 1 else 60
        size = min(2, max(0.8, width / across, height / (0.75 * across)))
        self.agent_radius = 0.85 * size
        self._ground = ground(["".join(tile.value for tile in row) for row in sim.terrain.tiles])
        self._places, self._shots = Places(sim, size), Shots(self._teams, size)
        self._creatures, self._vision = Creatures(sim, self._teams, size), Vision(width, height)
        self.charts = _charts(sim, self._teams)
        self.legend = self._legend()

    def update(self, dt: float) -> None:
        self.sim.update(dt)

    def is_over(self) -> bool:
        return self.sim.is_over

    def draw(self, pen: Pen, selected: Agent | None) -> None:
        pen.picture(self._ground, (self.size[0] / 2, self.size[1] / 2))
        others = [survivor for survivor in _living(self.sim) if survivor is not selected]
        for other in others[:MOST_CONES]:
            colour = lighter(figures.team_colour(self._teams[other.team]), 0.8)
            self._vision.draw_wedge(pen, other, other.sight, colour)
        self._places.draw(pen)
        self._creatures.draw_dead(pen)
        if isinstance(selected, Survivor):
            self._vision.draw_dusk(pen, selected, selected.sight)
            self._places.draw_memory(pen, selected, self._creatures)
        self._places.draw_markers(pen)
        for other in others[:MOST_CONES]:
            self._creatures.draw_route(pen, other)

    def draw_front(self, pen: Pen, selected: Agent | None) -> None:
        def is_lit(agent: Agent) -> bool:
            return not isinstance(selected, Survivor) or self._vision.lights(agent.position)

        self._creatures.draw_living(pen, is_lit)
        self._shots.draw(pen, self.sim.combat.shots, self.world.time)

    def status_text(self) -> str:
        return self.sim.scenario.name

    def figures(self) -> list[Figure]:
        survivors = self.sim.survivors
        plans = Figure("Plans", f"{self.sim.plans:,}")
        if len(self._teams) > 1:
            return [
                *(
                    _headcount(team, [survivor for survivor in survivors if survivor.team == team])
                    for team in islice(self._teams, MOST_TEAMS)
                ),
                plans,
            ]
        had = Counter(entry["kind"] for survivor in survivors for entry in survivor.consumed)
        consumed = Figure("Meals · drinks", f"{had['food']:,} · {had['drink']:,}")
        return [_headcount("Alive", survivors), consumed, plans]

    def spot(self, agent: Agent) -> Point:
        return self._creatures.spot(agent)

    def label(self, agent: Agent) -> Label | None:
        return captions.caption(agent)

    def describe(self, agent: Agent) -> str:
        return captions.describe(agent)

    def gauges(self, agent: Agent) -> list[Gauge]:
        limit, needs = self.sim.scenario.body.critical, NEEDS if isinstance(agent, Survivor) else {}
        return [
            *(
                Gauge(need.capitalize(), agent.facts[need], top=FULL, limit=limit, colour=colour)
                for need, colour in needs.items()
            ),
            Gauge("Health", agent.facts["health"], top=FULL, colour=HEALTH),
        ]

    def portrait(self, agent: Agent) -> Picture:
        return self._creatures.portrait(agent)

    def default_selection(self) -> Agent | None:
        """The survivor with the most to show: a long queue, then a full memory."""

        def interest(survivor: Survivor) -> tuple[int, int]:
            steps = 0 if survivor.plan is None else len(survivor.plan.steps)
            return steps, len(list(recollections(survivor)))

        return max(_living(self.sim), key=interest, default=None)

    def _legend(self) -> list[LegendEntry]:
        sim, members = self.sim, {survivor.team: survivor for survivor in self.sim.survivors}
        entries = [
            (self.portrait(member), team) for team, member in islice(members.items(), MOST_TEAMS)
        ]
        entries += [(self.portrait(predator), "predator") for predator in sim.predators[:1]]
        entries += [(symbols.brackets(INK), "remembered"), (self._places.stale, "stale")]
        if sim.terrain.cover:
            entries.append((scenery.low_wall(), "cover"))
        if any(RANGED in survivor.weapons for survivor in sim.survivors):
            entries += [(self._shots.endings[end], word) for end, word in _SHOT_WORDS.items()]
        entries += [(art, kind.replace("_", " ")) for kind, art in self._places.pictures.items()]
        return [LegendEntry(picture.trimmed(), text) for picture, text in entries]


def _living(sim: Survival) -> list[Survivor]:
    return [survivor for survivor in sim.survivors if survivor.alive]


def _headcount(title: str, survivors: Sequence[Survivor]) -> Figure:
    return Figure(title, f"{sum(survivor.alive for survivor in survivors)} of {len(survivors)}")


def _charts(sim: Survival, teams: Mapping[str, int]) -> list[Chart]:
    """Between rivals, the health that each side has left. Otherwise hunger and thirst."""

    def mean(need: str) -> Callable[[], float]:
        return lambda: sum(s.facts[need] for s in _living(sim)) / max(1, len(_living(sim)))

    def health(team: str) -> Callable[[], float]:
        members = [survivor for survivor in sim.survivors if survivor.team == team]
        return lambda: sum(member.facts["health"] for member in members) / len(members)

    if len(teams) > 1:
        lines = [
            (f"Health: {team}", health(team), lighter(figures.team_colour(number), 0.4))
            for team, number in islice(teams.items(), 2)
        ]
    else:
        lines = [(f"Mean {need}", mean(need), NEEDS[need]) for need in ("hunger", "thirst")]
    return [Chart(title, read, format="{:.0f}", top=FULL, colour=hue) for title, read, hue in lines]
