"""A saved file of every format, how each is read, and a command that uses it briefly."""

from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import attrs

from goap import load_problem
from goap.cli.main import main as goap
from goap.cli.plugins import loaded_plugins
from goap.files.trace import TraceFile
from goap.grid import Grid
from shop_sim.cli import main as shop_sim
from shop_sim.settings import load_shop
from survival_sim.cli import main as survival_sim
from survival_sim.config.scenario import load_scenario
from survival_sim.config.terrain import Terrain

SAVED = Path(__file__).parent / "format_1"


def read_shop(path):
    shop = load_shop(path)
    return attrs.evolve(shop, map=""), shop.floor().tiles


def read_scenario(path):
    scenario = load_scenario(path)
    return attrs.evolve(scenario, map="\n".join(scenario.map.split())), Terrain(scenario.map).rows


def read_shop_map(path):
    shop = path.with_name("with a map.toml")
    shop.write_text(text_of("shop.toml").replace("shop.map", path.name), "utf-8")
    return read_shop(shop)


def read_grid(path):
    grid = Grid.load(path)
    return [[grid.is_blocked(x, y) for x in range(grid.width)] for y in range(grid.height)]


def read_plugin(path):
    said = []
    world = SimpleNamespace(record=lambda _, words: said.extend(words.split()))
    with loaded_plugins([str(path)]) as (plugin,):
        plugin.setup(SimpleNamespace(world=world))
    return said


def read_trace(path):
    trace = TraceFile(path)
    return trace.header, list(trace.events()), trace.cut_at


class Format(NamedTuple):
    read: Callable
    commands: list
    """Each is a click command and its arguments, with {} for the file."""


_PLAN = [(goap, "plan {} --max-nodes 200"), (goap, "plan {} --max-nodes 200 --planner needs")]
_PATH = [(goap, "path {} 0,0 6,3")]
_SHOP = "--minutes 0.1 --json"
FORMATS = {
    "problem.toml": Format(load_problem, _PLAN),
    "problem.json": Format(load_problem, _PLAN),
    "shop.toml": Format(read_shop, [(shop_sim, f"--shop {{}} {_SHOP}")]),
    "shop.map": Format(read_shop_map, [(shop_sim, f"--shop {{shop}} {_SHOP}")]),
    "scenario.toml": Format(read_scenario, [(survival_sim, "--scenario {} --seconds 4 --json")]),
    "plain.map": Format(read_grid, _PATH),
    "moving_ai.map": Format(read_grid, _PATH),
    "plugin.py": Format(read_plugin, [(shop_sim, f"--shop {{shop}} --plugin {{}} {_SHOP}")]),
    "shop.jsonl": Format(read_trace, [(goap, "trace {}"), (shop_sim, "--replay {} --json")]),
    "survival.jsonl": Format(
        read_trace, [(goap, "trace {}"), (survival_sim, "--replay {} --json")]
    ),
}


def text_of(name):
    return (SAVED / name).read_text("utf-8")
