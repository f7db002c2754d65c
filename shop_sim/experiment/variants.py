"""From `KEY=a,b,c` to the settings of every variant, all checked before anything runs."""

import itertools
import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from os import PathLike, fspath
from typing import Any, NamedTuple

import attrs

from goap import InputError
from goap.cli import PLANNERS, loaded_plugins
from goap.files import did_you_mean, read_text, structure
from shop_sim.csv_files.cells import DateOrder
from shop_sim.experiment.digests import Digests, imported_digests
from shop_sim.options import MAX_SCALE, with_rota
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop

MAX_VARIANTS = 200
DEFAULT_PLANNER = "astar"
FILE_KEYS = ("map_file", "rota", "plugin")
NO_FILE = "none"

_Path = tuple[str, ...]

_SHORT_NAMES = {
    "employees": "staff.employees",
    "arrivals": "customers.arrivals",
    "manager": "manager.on",
}
_NOT_SETTINGS = ("planner", "plugin", "rota", "scale")
_SET_BY_FOOTFALL = (("opening_hour",), ("customers", "arrivals"), ("customers", "early"))
_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_VALUE = re.compile(r"(?:\[[^\[\]]*\]|[^,])+")  # a comma inside brackets belongs to a list


class PluginSource(NamedTuple):
    """Read once and sent with each run, so that all workers run the same code."""

    file: str
    text: str
    imports: Digests = ()
    """The modules that it imports are not sent, so a worker must have the same."""


@attrs.frozen(kw_only=True)
class Variant:
    settings: ShopSettings
    planner: str = DEFAULT_PLANNER
    plugins: tuple[PluginSource, ...] = ()
    choices: Mapping[str, str] = attrs.field(factory=dict)
    """What sets it apart from the other variants, as it was typed."""

    @property
    def name(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.choices.items()) or "the shop"

    @property
    def imports(self) -> Digests:
        return tuple(pair for plugin in self.plugins for pair in plugin.imports)

    @contextmanager
    def shop(self, seed: int) -> Iterator[Shop]:
        """The plugins are loaded afresh, so that no run sees what another left in them."""
        files = [plugin.file for plugin in self.plugins]
        sources = {plugin.file: plugin.text for plugin in self.plugins}
        with loaded_plugins(files, sources=sources) as plugins:
            yield Shop(self.settings, seed=seed, planner=PLANNERS[self.planner](), plugins=plugins)


def parse_vary(options: Sequence[str]) -> dict[str, list[str]]:
    """`["employees=3,4"]` gives `{"employees": ["3", "4"]}`."""
    vary: dict[str, list[str]] = {}
    for option in options:
        key, _, listed = (part.strip() for part in option.partition("="))
        values = [value.strip() for value in _VALUE.findall(listed) if value.strip()]
        if not key or not values:
            raise InputError(f"expected KEY=a,b,c, not {option!r}", place="--vary")
        if key in vary:
            raise InputError(f"{key} is varied twice; list its values together", place="--vary")
        vary[key] = values
    return vary


def make_variants(
    settings: ShopSettings,
    vary: Mapping[str, Sequence[object]],
    *,
    planner: str = DEFAULT_PLANNER,
    plugins: Sequence[str | PathLike[str]] = (),
    dates: DateOrder | None = None,
) -> list[Variant]:
    """Every combination of the values. A key with one value is set so in all the variants.

    `plugins` are files for every variant, and `dates` is for reading the rotas that are varied.
    """
    count = math.prod(map(len, vary.values()))
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"an experiment has from 1 to {MAX_VARIANTS} variants, not {count:,}")
    paths = _find(list(vary), settings)
    base = Variant(settings=settings, planner=planner, plugins=tuple(map(_source, plugins)))
    variants: list[Variant] = []
    for values in itertools.product(*vary.values()):
        chosen = dict(zip(vary, map(str, values), strict=True))
        try:
            variant = _variant(base, chosen, paths, dates)
        except InputError as error:
            place = " ".join(f"{key}={value}" for key, value in chosen.items())
            raise InputError(str(error), place=place) from None
        apart = {key: value for key, value in chosen.items() if len(vary[key]) > 1}
        variants.append(attrs.evolve(variant, choices=apart))
        for other in variants[:-1]:
            if attrs.evolve(other, choices={}) == variant:
                raise InputError(f"{other.name} and {variants[-1].name} are the same shop")
    _refuse_overruled(paths, [variant.settings for variant in variants])
    return variants


def _source(file: str | PathLike[str]) -> PluginSource:
    """The plugin is run first, since it may add to `sys.path`."""
    with redirect_stdout(StringIO()), loaded_plugins([fspath(file)]) as (plugin,):
        return PluginSource(plugin.file, plugin.source, imported_digests(plugin.source))


def _refuse_overruled(paths: Mapping[str, _Path], shops: Sequence[ShopSettings]) -> None:
    for key, path in paths.items():
        if path in _SET_BY_FOOTFALL and all(shop.footfall for shop in shops):
            raise InputError(f"the footfall takes the place of {key}; vary scale, days or minutes")
        if path == ("staff", "employees") and all(shop.rota for shop in shops):
            raise InputError(f"the rota takes the place of {key}; vary rota=A.csv,B.csv")


def _leaves(table: Mapping[str, Any], path: _Path = ()) -> Iterator[_Path]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key)


def _find(keys: Sequence[str], settings: ShopSettings) -> dict[str, _Path]:
    known = {".".join(path): path for path in _leaves(attrs.asdict(settings))}
    known |= {short: known[name] for short, name in _SHORT_NAMES.items() if name in known}
    known |= {key: (key,) for key in _NOT_SETTINGS} | {"map_file": known.pop("map")}
    owners: dict[_Path, str] = {}
    for key in keys:
        if key.partition(".")[0] == "footfall":
            raise InputError("give the footfall with --footfall, and vary scale, days or minutes")
        if key not in known:
            raise InputError(f"there is no setting named {key!r}{_suggestion(key, list(known))}")
        owner = owners.setdefault(known[key], key)
        if owner != key:
            raise InputError(f"{owner} and {key} are the same setting; vary only one")
    return {key: known[key] for key in keys}


def _suggestion(key: str, known: Sequence[str]) -> str:
    for name in known:
        if name.endswith(f".{key}") or name.startswith((f"{key}.", f"{key}_")):
            return f"; did you mean {name!r}?"
    usual = "; try employees, manager, planner, rota, map_file or a name such as staff.wage"
    return did_you_mean(key, known) or usual


def _variant(
    base: Variant, chosen: Mapping[str, str], paths: Mapping[str, _Path], dates: DateOrder | None
) -> Variant:
    planner = chosen.get("planner", base.planner).lower()
    if planner not in PLANNERS:
        hint = did_you_mean(planner, PLANNERS) or f"; choose from {', '.join(PLANNERS)}"
        raise InputError(f"there is no planner named {planner!r}{hint}")
    changes = {key: text for key, text in chosen.items() if key not in _NOT_SETTINGS}
    settings = _changed(base.settings, changes, paths)
    if "scale" in chosen:
        settings = _scaled(settings, chosen["scale"])
    if "rota" in chosen:
        file = chosen["rota"]
        settings = (
            with_rota(settings, file, dates) if is_file(file) else settings.overridden(rota=())
        )
    settings.timetable  # noqa: B018
    added = [_source(chosen["plugin"])] if is_file(chosen.get("plugin", NO_FILE)) else []
    return Variant(settings=settings, planner=planner, plugins=(*base.plugins, *added))


def is_file(value: str) -> bool:
    return value.lower() != NO_FILE


def _changed(
    base: ShopSettings, chosen: Mapping[str, str], paths: Mapping[str, _Path]
) -> ShopSettings:
    data = base.as_data()
    if "arrivals" in chosen:
        data["customers"]["early"] = 0  # as --arrivals does
    for key, text in chosen.items():
        *tables, last = paths[key]
        table = data
        for name in tables:
            table = table[name]
        table[last] = read_text(text) if key == "map_file" else _value(text, table.get(last))
    settings = structure(data, ShopSettings)
    settings.floor()
    return settings.overridden(  # these two cut a footfall short, as their options do
        minutes=settings.minutes if "minutes" in chosen else None,
        days=settings.days if "days" in chosen else None,
    )


def _scaled(settings: ShopSettings, text: str) -> ShopSettings:
    if settings.footfall is None:
        raise InputError("there is no footfall to scale; give --footfall, or vary arrivals")
    scale = _literal(text)
    if not isinstance(scale, int | float) or not 0 < scale <= MAX_SCALE:
        raise InputError(f"expected a number above 0 and at most {MAX_SCALE:,}, not {text!r}")
    intervals = tuple(
        (start, end, rate * scale) for start, end, rate in settings.footfall.intervals
    )
    return settings.overridden(footfall=attrs.evolve(settings.footfall, intervals=intervals))


def _value(text: str, present: object) -> object:
    """Read `text` as the kind of value that it replaces. `structure` refuses what does not fit."""
    if isinstance(present, str):
        return text
    if isinstance(present, bool):
        if text.lower() not in _SWITCH:
            raise InputError(f"expected on or off, not {text!r}")
        return _SWITCH[text.lower()]
    value = _literal(text)
    return [value] if isinstance(present, list | tuple) and not isinstance(value, list) else value


def _literal(text: str) -> object:
    for read in (int, float, lambda toml: tomllib.loads(f"value = {toml}")["value"]):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    return text
