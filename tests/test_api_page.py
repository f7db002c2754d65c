"""Holds docs/api.md to the code.

A table is headed by a module or a class. In a module's table, the first cell of a row has its
names. Code that starts with a dot is a member of the table's class, or of the row's first name.
"""

import importlib
import inspect
import math
import re
from functools import reduce
from pathlib import Path

import pytest

import goap

PAGE = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
MODULES = [
    "goap",
    *(f"goap.{name}" for name in ["agents", "analysis", "cli", "files", "grid", "planners"]),
    "goap.startup",
    "goap.testing",
    "goap.view",
    "shop_sim",
    "survival_sim",
]
CODE = re.compile(r"`([^`]+)`")


def entries(page):
    """Each (module or class, code) that the page lists, with no leading dot."""
    module = None
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        head, _, *rows = table.splitlines()
        subject = CODE.findall(head)[0]
        if subject in MODULES:
            module = importlib.import_module(subject)
        for row in rows:
            names = CODE.findall(row.split(" | ")[0]) if subject in MODULES else []
            yield from ((module, code) for code in names)
            for code in CODE.findall(row):
                if code.startswith("."):
                    yield getattr(module, name_in(names[0]) if names else subject), code[1:]


def name_in(code):
    return code.partition("(")[0]


def sample_of(owner):
    """An instance, for the classes whose members have listed members of their own."""
    world = goap.World()
    return {goap.World: world, goap.Agent: world.add(goap.Agent("ann"))}.get(owner, owner)


def is_set_on_instances(owner, name):
    return inspect.isclass(owner) and (
        name in inspect.get_annotations(owner)
        or re.search(rf"self\.{name}\b[^=\n()\[\]]*(\[.*\].*)? = ", inspect.getsource(owner))
    )


def arguments_agree(code, function):
    """The page may leave out an optional argument or a default, but what it shows is true."""
    scope = {}
    exec(f"def shown({code.partition('(')[2]}: pass", {**vars(goap.agents), "math": math}, scope)
    shown = inspect.signature(scope["shown"]).parameters
    real = dict(inspect.signature(function).parameters)
    real.pop("self", None)
    for place, (name, parameter) in enumerate(shown.items()):
        if name not in real or (parameter.kind is parameter.KEYWORD_ONLY) != (
            real[name].kind is parameter.KEYWORD_ONLY
        ):
            return False
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and list(real)[place] != name:
            return False
        if parameter.default not in (parameter.empty, real[name].default) and not (
            parameter.default is ... and real[name].default is not parameter.empty
        ):
            return False
    return all(
        name in shown
        for name, parameter in real.items()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    )


def untrue(page):
    found = []
    for owner, code in entries(page):
        try:
            thing = reduce(getattr, name_in(code).split("."), sample_of(owner))
        except AttributeError:
            is_true = is_set_on_instances(owner, code) if code.isidentifier() else False
        else:
            is_true = "(" not in code or arguments_agree(code, thing)
        if not is_true:
            found.append(f"{owner.__name__}.{code}")
    return found


@pytest.mark.parametrize("name", MODULES)
def test_the_page_lists_exactly_the_exported_names(name):
    module = importlib.import_module(name)
    listed = [name_in(code) for owner, code in entries(PAGE) if owner is module]
    assert set(listed) == set(module.__all__)
    assert len(listed) == len(module.__all__)


def test_the_listed_members_and_arguments_exist():
    assert untrue(PAGE) == []


@pytest.mark.parametrize(
    "row",
    [
        "`Agent` | `.snap()`",
        "`Agent` | `.marg`",
        "`Plan` | `.step`",
        "`Agent` | `.goals.append(goal)`",
        "`World` | `.after(callback, seconds)`",
        "`World` | `.after(seconds)`",
        "`Agent` | `.walk_to(point, reach=0)`",
        "`Agent(name, *, margin=0.2)` | An agent",
        "`Agents` | No such name",
    ],
)
def test_a_wrong_entry_is_noticed(row):
    assert len(untrue(f"| `goap` | Is |\n|---|---|\n| {row} |\n")) == 1
