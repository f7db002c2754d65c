import json
import re
from pathlib import Path

import pytest

from goap import InputError, load_problem, text
from goap.files import did_you_mean, read_document, saves, structure, trace
from goap.grid import Grid, tiled
from shop_sim import settings
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from survival_sim.config.scenario import Scenario, load_scenario
from survival_sim.simulation import Survival
from tests.files.formats import SAVED, read_plugin, read_shop_map, read_trace

MANUAL = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
STATED = {
    name: int(figure.replace(",", "")) * (2**20 if unit else 1)
    for name, figure, unit in re.findall(r"(?m)^\| (.+) \| ([\d,]+)( MB)? \|$", MANUAL)
}
INSIDE = "Customers inside (others stay outside)"
SHOP = load_shop(SAVED / "shop.toml").as_data()
SCENARIO = load_scenario(SAVED / "scenario.toml").as_data()


def table(count, entry):
    return {f"n{number}": entry for number in range(count)}


def a_problem(**tables):
    return load_problem, json.dumps(tables)


def a_shop(**changes):
    return load_shop, json.dumps(SHOP | changes)


def a_scenario(**changes):
    return load_scenario, json.dumps(SCENARIO | changes)


# For each limit, a reader and its input of a given size. A number is a file of so many bytes.
INPUTS = {
    "A TOML or JSON file": lambda n: (load_problem, n),
    "Keys and values in a TOML file": lambda n: (load_problem, "a = [" + "1," * (n - 1) + "]"),
    "Entries in one table or list": lambda n: a_problem(goal=[0] * n),
    "Depth of tables and lists": lambda n: (load_problem, '{"a":' * n + "1" + "}" * n),
    "Actions in a problem": lambda n: a_problem(goal={}, actions=table(n, 0)),
    "Facts in a problem": lambda n: a_problem(start=table(n, 1)),
    "Goals in a problem": lambda n: a_problem(goals=table(n, {})),
    "Entities in a problem (their facts count among its facts)": lambda n: a_problem(
        entities=table(n, {})
    ),
    "Pairs of an action and a target in a problem": lambda n: a_problem(
        entities=table(1000, {"tags": ["many"]}) | {"last": {"tags": ["one"]}},
        actions=table(n // 1000, {"target": "many"}) | {"last": {"target": "one"}},
    ),
    "A plain, Moving AI or Tiled map": lambda n: (Grid.load, n),
    "Side of such a map": lambda n: (Grid.load, ".\n" * n),
    "A `map_file`": lambda n: (read_shop_map, n),
    "Characters in a name in a shop or scenario": lambda n: a_scenario(name="x" * n),
    "Side of a shop's map": lambda n: a_shop(map="." * n),
    "Halls in a shop": lambda n: a_shop(map="DTSR" + "Q" * n),
    "Products (past 36, their symbols need letters such as `é` or `ж`)": lambda n: a_shop(
        products=table(n, {})
    ),
    "Employees": lambda n: a_shop(staff={"employees": n}),
    "Customers an hour": lambda n: a_shop(customers={"arrivals": [n]}),
    "Side of a scenario's map": lambda n: a_scenario(map=".\n" * n),
    "Survivors, and likewise predators": lambda n: a_scenario(agents=[{}] * n),
    "Needs of your own": lambda n: a_scenario(needs=table(n, {})),
    "Objects": lambda n: a_scenario(objects=[{}] * n),
    "Kinds of object": lambda n: a_scenario(kinds=table(n, {})),
    "A plugin": lambda n: (read_plugin, n),
    "A line of a trace": lambda n: (read_trace, "x" * n),
}


@pytest.mark.parametrize("name", INPUTS)
def test_input_just_past_a_stated_limit_is_refused_with_that_limit(tmp_path, name):
    limit, path = STATED[name], tmp_path / "input"
    read, content = INPUTS[name](limit + 1)
    with path.open("wb") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content.encode())
    with pytest.raises(InputError) as caught:
        read(path)
    assert re.search(rf"\b({limit:,}|{limit / 2**20:g} MB)\b", caught.value.cause)


def test_the_limits_that_are_too_costly_to_reach_are_as_stated():
    untried = {name: limit for name, limit in STATED.items() if name not in INPUTS}
    assert untried == {
        INSIDE: settings.MAX_INSIDE,
        "A trace": trace.MAX_BYTES,
        "A demo's save": saves.MAX_BYTES,
        "Layers in a Tiled map": tiled.MAX_LAYERS,
        "Its XML tags, or JSON tables and lists": tiled.MAX_BRACKETS,
        "Tiles, and rows of rectangles, in its blocking layers": tiled.MAX_TILES,
    }


def test_arrivals_stay_outside_a_full_shop(monkeypatch):
    monkeypatch.setattr("shop_sim.shop.MAX_INSIDE", 3)
    shop = Shop(load_shop(SAVED / "shop.toml"), arrivals=[0] * 5)
    shop.update(1)
    assert len(shop.customers) == 3


def test_a_long_run_of_accents_is_read():
    """All at once, normalising them would take many minutes."""
    accents = "\u0301" * 200_000 + "\u0316" * 200_000
    assert sorted(text.composed(accents)) == sorted(accents)


def test_a_hint_is_found_among_very_many_names():
    names = [f"door {number}" for number in range(50_000)]
    assert did_you_mean("door 31415x", names) == "; did you mean 'door 31415'?"


def test_an_amount_too_small_for_a_fact_to_hold_is_nothing():
    spring = SCENARIO["kinds"]["spring"] | {"harms": {"hunger": 1e-12, "health": 1e-12}}
    changed = structure(SCENARIO | {"kinds": SCENARIO["kinds"] | {"spring": spring}}, Scenario)
    assert Survival(changed).run() == Survival(structure(SCENARIO, Scenario)).run()


@pytest.mark.parametrize("key", ["actions", "goals"])
def test_too_many_headers_are_refused_before_toml_is_parsed(tmp_path, monkeypatch, key):
    monkeypatch.delattr("tomllib.loads")
    limit, path = STATED[f"{key.title()} in a problem"], tmp_path / "many.toml"
    path.write_text("".join(f"[{key}.n{number}]\n" for number in range(limit + 1)))
    with pytest.raises(InputError, match=f"{key}: there are more {key} than .* {limit:,}"):
        load_problem(path)


@pytest.mark.parametrize(
    "entry",
    [
        "[things.{}]",
        '  [ things . "{}.x" ]  # [things.other]',
        "[things.{0}]\n[things.{0}.part]",
        '[things.{}]\nnote = """\n[things.other]\n"""',
        "[things.{0}]\nnote = '''\n[things.other]'''\n[other_things.{0}]",
        "things.{}.part = 1",
    ],
)
def test_a_table_may_be_as_long_as_its_limit_however_it_is_written(tmp_path, entry):
    path = tmp_path / "three.toml"
    path.write_text("\n".join(map(entry.format, "abc")))
    assert len(read_document(path, most={"things": 3})["things"]) == 3
    with pytest.raises(InputError, match="more things than the limit of 2"):
        read_document(path, most={"things": 2})
