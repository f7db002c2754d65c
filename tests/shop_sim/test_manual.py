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
SETTINGS = re.search(r"\n## Settings\n.*?```toml\n(.*?)```", MANUAL, re.S)[1]
UNITS = (
    "cells|character|choice|cleanliness|crates|customers|days|hour|items|minutes|money|multiple|"
    "people|priority|product|seconds|share|shifts|spills|table|text|times|units|weight"
)
SETTING = re.compile(rf"(?:# (\w+)|(\w+ = .+?)) +# (?:{UNITS})\b")


def documented(settings):
    """The defaults by dotted name. A line counts only if its comment starts with a unit."""
    found, prefix = {}, ""
    for line in settings.splitlines():
        if table := re.match(r"\[(.+?)\]", line):
            prefix = f"{table[1]}."
        elif setting := SETTING.match(line):
            if setting[1]:
                found[prefix + setting[1]] = "required" if "(required" in line else None
            else:
                found |= {prefix + name: value for name, value in tomllib.loads(line).items()}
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
    assert documented(SETTINGS) == dict(defaults()) | {"map": None}  # the default shop's


@pytest.mark.parametrize("line", ["wage = 19  # money", "wage = 18  # pay", "wage = 18", ""])
def test_a_wrong_default_or_a_missing_unit_or_line_is_noticed(line):
    assert documented(re.sub(r"(?m)^wage = .*", line, SETTINGS)) != documented(SETTINGS)


def test_every_key_of_the_report_is_explained():
    report = Shop(load_shop()).report()
    assert [key for key in report if f"`{key}`" not in MANUAL] == []
