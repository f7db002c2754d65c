"""From `KEY=a,b,c` to the settings of every variant, all checked before anything runs."""

import itertools
import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from goap import InputError
from goap.cli import PLANNERS
from goap.files import did_you_mean, read_text, structure
from shop_sim.settings import ShopSettings

MAX_VARIANTS = 200
DEFAULT_PLANNER = "astar"

_Path = tuple[str, ...]

_SHORT_NAMES = {
    "employees": "staff.employees",
    "arrivals": "customers.arrivals",
    "manager": "manager.on",
}
_SWITCH = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_VALUE = re.compile(r"(?:\[[^\[\]]*\]|[^,])+")  # a comma inside brackets belongs to a list


@attrs.frozen(kw_only=True)
class Variant:
    settings: ShopSettings
    planner: str = DEFAULT_PLANNER
    choices: Mapping[str, str] = attrs.field(factory=dict)
    """What sets it apart from the other variants, as it was typed."""

    @property
    def name(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.choices.items()) or "the shop"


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
    settings: ShopSettings, vary: Mapping[str, Sequence[object]], *, planner: str = DEFAULT_PLANNER
) -> list[Variant]:
    """Every combination of the values. A key with one value is set so in all the variants."""
    count = math.prod(map(len, vary.values()))
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"an experiment has from 1 to {MAX_VARIANTS} variants, not {count:,}")
    paths = _find(list(vary), settings)
    variants: list[Variant] = []
    for values in itertools.product(*vary.values()):
        chosen = dict(zip(vary, map(str, values), strict=True))
        try:
            variant = _variant(settings, {"planner": planner, **chosen}, paths)
        except InputError as error:
            place = " ".join(f"{key}={value}" for key, value in chosen.items())
            raise InputError(str(error), place=place) from None
        apart = {key: value for key, value in chosen.items() if len(vary[key]) > 1}
        variants.append(attrs.evolve(variant, choices=apart))
        for other in variants[:-1]:
            if (other.settings, other.planner) == (variant.settings, variant.planner):
                raise InputError(f"{other.name} and {variants[-1].name} are the same shop")
    return variants


def _leaves(table: Mapping[str, Any], path: _Path = ()) -> Iterator[_Path]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key)


def _find(keys: Sequence[str], settings: ShopSettings) -> dict[str, _Path]:
    known = {".".join(path): path for path in _leaves(attrs.asdict(settings))}
    known |= {short: known[name] for short, name in _SHORT_NAMES.items() if name in known}
    known |= {"planner": ("planner",), "map_file": known.pop("map")}
    owners: dict[_Path, str] = {}
    for key in keys:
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
    usual = "; try employees, manager, planner, map_file or a name such as staff.wage"
    return did_you_mean(key, known) or usual


def _variant(base: ShopSettings, chosen: dict[str, str], paths: Mapping[str, _Path]) -> Variant:
    planner = chosen.pop("planner").lower()
    if planner not in PLANNERS:
        hint = did_you_mean(planner, PLANNERS) or f"; choose from {', '.join(PLANNERS)}"
        raise InputError(f"there is no planner named {planner!r}{hint}")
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
    return Variant(settings=settings, planner=planner)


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
