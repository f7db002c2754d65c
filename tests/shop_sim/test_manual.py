"""The shop's manual has every setting and report key, and the right defaults."""

import json
import re
import tomllib
from pathlib import Path

import attrs
import pytest

from shop_sim import Shop, load_shop
from shop_sim.settings import Product, ShopSettings

MANUAL = (Path(__file__).parents[2] / "docs/shop.md").read_text(encoding="utf-8")
IN_WORDS = {"required": "required", "the default shop's": "required", "none": None}


def documented(manual):
    """The defaults by dotted name. A row counts only if it has a unit and a meaning."""
    found = {}
    for section in manual.partition("\n## Settings\n")[2].split("\n### ")[1:]:
        table = re.match(r"`\[(.+)\]`", section)
        for name, text in re.findall(r"^\| `(\w+)` \| (.+?) \| \S.*? \| \S.* \|$", section, re.M):
            value = (
                IN_WORDS[text] if text in IN_WORDS else tomllib.loads(f"x={text.strip('`')}")["x"]
            )
            found[f"{table[1]}.{name}" if table else name] = value
    return found


def defaults(kind=ShopSettings, prefix=""):
    for field in attrs.fields(kind):
        value = field.default
        if isinstance(value, attrs.Factory):
            value = value.factory()
        if field.name == "products":
            yield from defaults(Product, "products.NAME.")
        elif attrs.has(type(value)):
            yield from defaults(type(value), f"{prefix}{field.name}.")
        else:
            value = "required" if value is attrs.NOTHING else value
            yield prefix + field.name, json.loads(json.dumps(value))


def test_every_setting_is_listed_with_its_default_and_unit():
    assert documented(MANUAL) == dict(defaults())


@pytest.mark.parametrize("row", ["| `wage` | 19 | money an hour |", "| `wage` | 18 | |", ""])
def test_a_wrong_default_or_a_missing_unit_or_row_is_noticed(row):
    assert documented(MANUAL.replace("| `wage` | 18 | money an hour |", row)) != documented(MANUAL)


def test_every_key_of_the_report_is_explained():
    report = Shop(load_shop()).report()
    assert [key for key in report if f"`{key}`" not in MANUAL] == []
