"""A scenario file. Times are in seconds, distances in cells, and levels from 0 to 100."""

import unicodedata
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

import attrs

from goap import InputError, Point
from goap.files import (
    MAX_NAME,
    did_you_mean,
    inline_map,
    read_document,
    require,
    require_name,
    structure,
    up_to,
    within,
)
from goap.grid import centre
from survival_sim.config.combat import CombatRules
from survival_sim.config.levels import FULL, NEED_MET_BY
from survival_sim.config.terrain import Terrain

DATA = Path(__file__).parents[1] / "data"
DEFAULT_SCENARIO = "island"

MAX_SECONDS = 1_000_000
MAX_KINDS = 50
MAX_OBJECTS = 5_000
MAX_CREATURES = 2_000
MAX_PORTIONS = 1_000_000
HOUR = 3600
_FINEST = 1e-9  # facts keep nine decimals


@attrs.frozen(kw_only=True)
class Amounts:
    """Points by which something makes each of these better, or worse."""

    hunger: float = within(0, FULL, 0)
    thirst: float = within(0, FULL, 0)
    tiredness: float = within(0, FULL, 0)
    health: float = within(0, FULL, 0)


@attrs.frozen(kw_only=True)
class Use:
    """What comes of eating, drinking or sleeping once."""

    benefits: Amounts = Amounts()
    harms: Amounts = Amounts()
    seconds: float = within(0, HOUR, 3)

    def relief(self, need: str) -> float:
        """By how much the need falls. Negative if it rises."""
        relief = float(getattr(self.benefits, need) - getattr(self.harms, need))
        return relief if abs(relief) >= _FINEST else 0.0


@attrs.frozen(kw_only=True)
class Cooked(Use):
    cook_seconds: float = within(0, HOUR, 10)

    def __attrs_post_init__(self) -> None:
        cause = "cooked food must do hunger more good than harm"
        require(self.relief("hunger") > 0, "benefits.hunger", cause)


@attrs.frozen(kw_only=True)
class Kind(Use):
    kind: Literal["food", "drink", "shelter", "fire"]
    portions: int | None = within(1, MAX_PORTIONS, None)
    """How many uses one object holds. By default it never runs out."""
    regrow_seconds: float | None = within(1, MAX_SECONDS, None)
    """For each portion. By default nothing grows back."""
    cooked: Cooked | None = None
    """Food that has this is raw: it is gathered, then eaten as it is or cooked at a fire."""
    gather_seconds: float = within(0, HOUR, 3)

    def __attrs_post_init__(self) -> None:
        require(self.cooked is None or self.kind == "food", "cooked", "only food can be cooked")
        runs_out = self.portions is not None
        require(runs_out or self.regrow_seconds is None, "regrow_seconds", "needs portions too")
        if self.kind == "fire":
            is_plain = self.benefits == self.harms == Amounts()
            require(is_plain, "kind", "a fire only cooks, so it takes no benefits or harms")
        elif self.cooked is None:
            need = NEED_MET_BY[self.kind]
            cause = f"{self.kind} must do {need} more good than harm"
            require(self.relief(need) > 0, f"benefits.{need}", cause)


@attrs.frozen(kw_only=True)
class Positioned:
    position: tuple[int, int]
    """A cell: its column and row, from 0 at the top left."""

    @property
    def point(self) -> Point:
        return centre(self.position)


@attrs.frozen(kw_only=True)
class ObjectSpec(Positioned):
    kind: str
    name: str | None = None
    """By default its kind and a number."""

    def __attrs_post_init__(self) -> None:
        if self.name is not None:
            require_name(self.name, "name")


@attrs.frozen(kw_only=True)
class Rates:
    """Points a second."""

    hunger: float = within(0, FULL, 0.4)
    thirst: float = within(0, FULL, 0.3)
    tiredness: float = within(0, FULL, 0.15)


@attrs.frozen(kw_only=True)
class AgentSpec(Positioned):
    name: str
    team: str = "islanders"
    facing: float = within(-360, 360, 0)
    hunger: float = within(0, FULL, 20)
    thirst: float = within(0, FULL, 20)
    tiredness: float = within(0, FULL, 20)
    rates: Rates = Rates()
    health: float = within(1, FULL, FULL)
    speed: float = within(0.1, 20, 2)
    sight: float = within(1, 64, 12)
    bravery: float = within(0, 1, 0.5)
    strength: float = within(0.01, 100, 1)
    aim: float = within(0, 1, 0.7)
    weapons: tuple[Literal["melee", "ranged"], ...] = up_to(2, ("melee",))
    uses_cover: bool = True

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")
        require_name(self.team, "team")


@attrs.frozen(kw_only=True)
class PredatorSpec(Positioned):
    name: str
    strength: float = within(0.01, 100, 1.5)
    speed: float = within(0.1, 20, 1.6)
    range: float = within(0, 1000, 8)
    """How far it roams from where it starts. At 0 it stands guard."""

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")


@attrs.frozen(kw_only=True)
class BodySettings:
    """What needs do to every survivor."""

    sated: float = within(1, FULL, 30)
    """A need's goal is to bring it below this."""
    wanting: float = within(1, FULL, 50)
    """From here a need becomes a goal."""
    critical: float = within(1, FULL, 80)
    starving: float = within(0, FULL, 1)
    """Health lost a second, for each of hunger and thirst that stands at 100."""
    mending: float = within(0, FULL, 0.25)
    """Health gained a second, while no need is critical."""

    def __attrs_post_init__(self) -> None:
        cause = f"must be above sated ({self.sated}) and at most critical ({self.critical})"
        require(self.sated < self.wanting <= self.critical, "wanting", cause)


@attrs.frozen(kw_only=True)
class Senses:
    """How often and how far survivors look, which is much of what a crowd costs."""

    period: float = within(0.1, 2, 0.5)
    """From one look to the next. Predators look as often."""
    radius: float = within(1, 64, 64)
    """No survivor sees further, whatever its own `sight`."""


@attrs.frozen(kw_only=True)
class Scenario:
    map: str = attrs.field(repr=False)
    """The ground as text. `survival_sim.config.terrain.LEGEND` lists the marks."""
    agents: tuple[AgentSpec, ...] = up_to(MAX_CREATURES)
    name: str = "scenario"
    seconds: float = within(0, MAX_SECONDS, 600)
    kinds: dict[str, Kind] = up_to(MAX_KINDS, attrs.Factory(dict))  # noqa: RUF009
    objects: tuple[ObjectSpec, ...] = up_to(MAX_OBJECTS, ())
    predators: tuple[PredatorSpec, ...] = up_to(MAX_CREATURES, ())
    body: BodySettings = BodySettings()
    senses: Senses = Senses()
    combat: CombatRules = attrs.Factory(CombatRules)

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")
        require(bool(self.agents), "agents", "a scenario needs at least one agent")
        for name in self.kinds:
            require_name(name, "kinds")
        for index, spec in enumerate(self.objects):
            if spec.kind not in self.kinds:
                shown = spec.kind[:MAX_NAME]
                cause = f"there is no kind named {shown!r}{did_you_mean(shown, self.kinds)}"
                raise InputError(cause, place=f"objects[{index}].kind")
        self._check_teams()
        self._check_placed()

    def _check_teams(self) -> None:
        """Teams fight each other, so a misspelt name must not make a second team."""
        spellings: dict[str, str] = {}
        for index, spec in enumerate(self.agents):
            first = spellings.setdefault(" ".join(spec.team.casefold().split()), spec.team)
            cause = f"{spec.team!r} differs from the team {first!r} only in case or spaces"
            require(spec.team == first, f"agents[{index}].team", cause)

    def _check_placed(self) -> None:
        try:
            terrain = Terrain(self.map)
        except InputError as error:
            raise InputError(str(error), place="map") from None
        owners: dict[str, str] = {}
        for table, specs, names in (
            ("objects", self.objects, self.object_names()),
            ("agents", self.agents, [spec.name for spec in self.agents]),
            ("predators", self.predators, [spec.name for spec in self.predators]),
        ):
            for index, (spec, name) in enumerate(zip(specs, names, strict=True)):
                entry = f"{table}[{index}]"
                owner = owners.setdefault(name, entry)
                require(owner == entry, f"{entry}.name", f"{name!r} is already the name of {owner}")
                if objection := terrain.objection_to(spec.position):
                    raise InputError(objection, place=f"{entry}.position")

    def object_names(self) -> list[str]:
        counts = dict.fromkeys(self.kinds, 0)
        names = []
        for spec in self.objects:
            counts[spec.kind] += 1
            names.append(f"{spec.kind} {counts[spec.kind]}" if spec.name is None else spec.name)
        return names

    def as_data(self) -> dict[str, Any]:
        """Plain data, from which `goap.files.structure` makes this scenario again."""
        return attrs.asdict(self, filter=lambda _, value: value is not None)


def scenario_names() -> list[str]:
    """The scenarios that come with the package."""
    return sorted(file.stem for file in DATA.glob("*.toml"))


def load_scenario(name_or_file: str | PathLike[str] = DEFAULT_SCENARIO) -> Scenario:
    """Read and check a scenario. One without a `name` is named after its file."""
    return read_scenario(name_or_file)[0]


def read_scenario(name_or_file: str | PathLike[str]) -> tuple[Scenario, list[Path]]:
    """The scenario, and the files that it came from, which no output may replace."""
    file = _find(name_or_file)
    data = read_document(file)
    if not data:
        raise InputError("the file has no scenario in it", file=file)
    map_file = inline_map(data, file)
    if map_file is not None:
        try:
            Terrain(data["map"])
        except InputError as error:
            raise InputError(error.cause, file=map_file, place=error.place) from None
    stem = unicodedata.normalize("NFC", Path(file).stem)[:MAX_NAME].strip()
    if stem and stem.isprintable():
        data.setdefault("name", stem)
    scenario = structure(data, Scenario, file=file)
    return scenario, [Path(each) for each in (file, map_file) if each is not None]


def _find(name_or_file: str | PathLike[str]) -> str | PathLike[str]:
    given, names = fspath(name_or_file), scenario_names()
    if name_or_file in names:
        return DATA / f"{given}.toml"
    if given.isidentifier() and len(given) <= MAX_NAME and not Path(given).exists():
        hint = did_you_mean(given, names) or f"; the scenarios are {', '.join(names)}"
        raise InputError(f"there is no scenario or file named {given!r}{hint}")
    return name_or_file
