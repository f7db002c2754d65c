"""Damaged files of every format, given to the commands that read them."""

import json
import shutil
import tomllib

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from shop_sim.settings import load_shop
from survival_sim.config.scenario import load_scenario
from tests.files.formats import FORMATS, SAVED, text_of

SHARE = settings(max_examples=settings().max_examples // 8)
LOADERS = {"shop.toml": load_shop, "scenario.toml": load_scenario}  # to spell out the defaults
SCRAPS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#',-.019:=@CDQT[\\]abe{|}~\x85\xe9\xff"),
    *(text.encode() for text in ("\u0301", "\u2028", "\ufeff", "\\ud800", "nan", "e400", "map\n")),
]
NUMBERS = [0, 1, -1, 2, 0.1, 0.5, 5e-324, 1e-9, 20, 64, 100, 3600, 1e6, 1e9, 2**64, 9e299, 10**400]
ODDITIES = [
    *(None, True, False, float("nan"), float("inf"), [], {}, [[]], [0, 0], [1, "a"], {"add": 1}),
    *("", " ", "3", "true", "a.b", "\0", "\ud800", "[/x]", "x" * 300, "fire", "wood", "b"),
]


@st.composite
def damaged_bytes(draw, name):
    data = text_of(name).encode(draw(st.sampled_from(["utf-8"] * 7 + ["utf-16"])))
    dice = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        start, source = dice.randint(0, len(data)), dice.randint(0, len(data))
        end = start + dice.choice([0, 1, 1, 1, 1, 2, 20, len(data)])
        copied = data[source : source + dice.choice([1, 1, 1, 30])]
        data = data[:start] + dice.choice([b"", copied, copied, dice.choice(SCRAPS)]) + data[end:]
    return data


def slots_in(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots_in(value[key])


@st.composite
def damaged_structure(draw, name):
    """As JSON, which can spell every value."""
    text = text_of(name)
    if name.endswith(".jsonl"):
        documents = [json.loads(line) for line in text.splitlines()]
    else:
        documents = [(json if name.endswith(".json") else tomllib).loads(text)]
        if name in LOADERS:
            documents = [LOADERS[name](SAVED / name).as_data()]
    documents = json.loads(json.dumps(documents))
    dice = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        slots = [slot for document in documents for slot in slots_in(document)]
        (parent, key), (other, other_key) = dice.choice(slots), dice.choice(slots)
        change = dice.choice(["number"] * 4 + ["oddity", "copy", "remove", "rename"])
        if change == "remove":
            del parent[key]
        elif change == "rename" and isinstance(parent, dict):
            parent[str(dice.choice([other_key, dice.choice(ODDITIES)]))] = parent.pop(key)
        else:
            pool = {"number": NUMBERS, "copy": [other[other_key]]}.get(change, ODDITIES)
            parent[key] = json.loads(json.dumps(dice.choice(pool)))
    return "\n".join(map(json.dumps, documents)).encode()


@st.composite
def redrawn_map(draw, name):
    cells = list(text_of(name))
    dice = draw(st.randoms(use_true_random=True))
    places = [index for index, mark in enumerate(cells) if mark != "\n"]
    for _ in range(draw(st.integers(1, 6))):
        cells[dice.choice(places)] = cells[dice.choice(places)]
    return "".join(cells).encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def assert_result_or_clean_refusal(folder, name, saved_as, data):
    for needed in ("shop.toml", "shop.map"):
        shutil.copy(SAVED / needed, folder)
    (folder / saved_as).write_bytes(data)
    for command, line in FORMATS[name].commands:
        words = [word.format(folder / saved_as, shop=folder / "shop.toml") for word in line.split()]
        result = CliRunner().invoke(command, words, catch_exceptions=False)
        if result.exit_code == 2:
            *_, message = result.stderr.splitlines()
            assert message.startswith(f"error: {folder}") or "path" in words, result.stderr
        else:
            assert result.exit_code in (0, 1) and result.stdout, result.stderr


@pytest.mark.parametrize("name", FORMATS)
@SHARE
@given(data=st.data())
def test_damaged_bytes(folder, name, data):
    assert_result_or_clean_refusal(folder, name, name, data.draw(damaged_bytes(name)))


@pytest.mark.parametrize("name", [name for name in FORMATS if not name.endswith(".py")])
@SHARE
@given(data=st.data())
def test_damaged_structure(folder, name, data):
    damaged = redrawn_map(name) if name.endswith(".map") else damaged_structure(name)
    assert_result_or_clean_refusal(folder, name, name.replace(".toml", ".json"), data.draw(damaged))


def test_a_misspelt_need_in_a_trace_is_refused_with_the_traces_name(folder):
    before, harms, after = text_of("survival.jsonl").partition('"harms": {"')
    assert harms
    data = f"{before}{harms}x{after}".encode()
    assert_result_or_clean_refusal(folder, "survival.jsonl", "survival.jsonl", data)
