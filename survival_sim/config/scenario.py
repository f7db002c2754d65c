"""A scenario file. Times are in seconds, distances in cells, and levels from 0 to 100."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

import attrs

from goap import InputError, Point
from goap.files import (
    MAX_NAME,
    did_you_mean,
    inline_map,
    other_numbers,
    read_document,
    require,
    require_name,
    structure,
    up_to,
    within,
)
from goap.grid import centre
from survival_sim.config.combat import CombatRules
from survival_sim.config.kinds import MAX_SECONDS, Kind
from survival_sim.config.levels import FULL, LEVELS, NEEDS
from survival_sim.config.needs import (
    MAX_NEEDS,
    BodySettings,
    Drive,
    NeedSpec,
    drives_of,
    require_need_name,
)
from survival_sim.config.terrain import Terrain

DATA = Path(__file__).parents[1] / "data"
DEFAULT_SCENARIO = "island"
FEW = 20  # a plain choice: more survivors than this are a crowd

MAX_KINDS = 50
MAX_OBJECTS = 5_000
MAX_CREATURES = 2_000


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
    own: dict[str, float] = other_numbers(-FULL, FULL)  # noqa: RUF009


@attrs.frozen(kw_only=True)
class AgentSpec(Positioned):
    name: str
    team: str = "islanders"
    leader: bool = False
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
    own: dict[str, float] = other_numbers(0, FULL)  # noqa: RUF009
    """The levels at which the needs that a scenario or a plugin adds begin."""

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")
        require_name(self.team, "team")

    def level_of(self, drive: Drive) -> float:
        name = drive.name
        return float(getattr(self, name) if name in LEVELS else self.own.get(name, drive.start))

    def rate_of(self, drive: Drive) -> float:
        name, rates = drive.name, self.rates
        return float(getattr(rates, name) if name in NEEDS else rates.own.get(name, drive.rate))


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
    needs: dict[str, NeedSpec] = up_to(MAX_NEEDS, attrs.Factory(dict))  # noqa: RUF009
    kinds: dict[str, Kind] = up_to(MAX_KINDS, attrs.Factory(dict))  # noqa: RUF009
    objects: tuple[ObjectSpec, ...] = up_to(MAX_OBJECTS, ())
    predators: tuple[PredatorSpec, ...] = up_to(MAX_CREATURES, ())
    body: BodySettings = attrs.Factory(BodySettings)
    senses: Senses = Senses()
    plain_crowd: bool = False
    """Whether a crowd made from it leaves out what suits only a few, and would slow it."""
    combat: CombatRules = attrs.Factory(CombatRules)

    def __attrs_post_init__(self) -> None:
        require_name(self.name, "name")
        require(bool(self.agents), "agents", "a scenario needs at least one agent")
        for name in self.needs:
            require_need_name(name, "needs")
        for name in self.kinds:
            require_name(name, "kinds")
        for index, spec in enumerate(self.objects):
            if spec.kind not in self.kinds:
                shown = spec.kind[:MAX_NAME]
                cause = f"there is no kind named {shown!r}{did_you_mean(shown, self.kinds)}"
                raise InputError(cause, place=f"objects[{index}].kind")
        self._check_teams()
        self._check_placed()

    def require_known_needs(self, drives: Mapping[str, Drive]) -> None:
        """This is checked apart from the rest, as a plugin may add needs that the file names."""
        for name, kind in self.kinds.items():
            require_known_levels(kind, drives, f"kinds.{name}.")
        keys = [*attrs.fields_dict(AgentSpec), *drives]
        for index, spec in enumerate(self.agents):
            place = f"agents[{index}]."
            _require_among(spec.own, drives, place, keys)
            _require_among(spec.rates.own, drives.keys() - {"health"}, f"{place}rates.", drives)
            for name, rate in spec.rates.own.items():
                falls = drives[name].falls
                cause = f"{name} {'falls' if falls else 'rises'}, so its rate cannot be {rate:g}"
                require(rate == 0 or (rate < 0) == falls, f"{place}rates.{name}", cause)

    def _check_teams(self) -> None:
        """Teams fight each other, so a misspelt name must not make a second team."""
        spellings: dict[str, str] = {}
        leaders: dict[str, str] = {}
        for index, spec in enumerate(self.agents):
            first = spellings.setdefault(" ".join(spec.team.casefold().split()), spec.team)
            cause = f"{spec.team!r} differs from the team {first!r} only in case or spaces"
            require(spec.team == first, f"agents[{index}].team", cause)
            if spec.leader:
                leader = leaders.setdefault(spec.team, spec.name)
                cause = f"the team {spec.team!r} already has a leader, {leader!r}"
                require(leader == spec.name, f"agents[{index}].leader", cause)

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
        return attrs.asdict(self, filter=_is_given)


def _is_given(field: "attrs.Attribute[Any]", value: object) -> bool:
    return value is not None and (field.name != "own" or bool(value))


def require_known_levels(kind: Kind, drives: Collection[str], place: str = "") -> None:
    for table, use in kind.uses.items():
        _require_among(use.benefits.own, drives, f"{place}{table}benefits.", drives)
        _require_among(use.harms.own, drives, f"{place}{table}harms.", drives)


def _require_among(
    names: Iterable[str], needs: Collection[str], place: str, keys: Collection[str]
) -> None:
    for name in names:
        if name not in needs:
            shown = name[:MAX_NAME] if name.isprintable() else ascii(name[:MAX_NAME])
            hint = did_you_mean(shown.lower(), [key for key in keys if key not in ("own", name)])
            hint = hint or f"; for a need of your own, add [needs.{shown}]"
            raise InputError(f"unknown key{hint}", place=place + shown)


def scenario_names() -> list[str]:
    """The scenarios that come with the package."""
    return sorted(file.stem for file in DATA.glob("*.toml"))


def load_scenario(
    name_or_file: str | PathLike[str] = DEFAULT_SCENARIO, *, for_plugins: bool = False
) -> Scenario:
    """Read and check a scenario. One without a `name` is named after its file.

    `for_plugins` lets it name needs that it does not define, which plugins must then add.
    """
    return read_scenario(name_or_file, for_plugins=for_plugins)[0]


def read_scenario(
    name_or_file: str | PathLike[str], *, for_plugins: bool = False
) -> tuple[Scenario, list[Path]]:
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
    if not for_plugins:
        try:
            scenario.require_known_needs(drives_of(scenario.body, scenario.needs))
        except InputError as error:
            raise InputError(error.cause, file=file, place=error.place) from None
    return scenario, [Path(each) for each in (file, map_file) if each is not None]


def _find(name_or_file: str | PathLike[str]) -> str | PathLike[str]:
    given, names = fspath(name_or_file), scenario_names()
    if name_or_file in names:
        return DATA / f"{given}.toml"
    if given.isidentifier() and len(given) <= MAX_NAME and not Path(given).exists():
        hint = did_you_mean(given, names) or f"; the scenarios are {', '.join(names)}"
        raise InputError(f"there is no scenario or file named {given!r}{hint}")
    return name_or_file
