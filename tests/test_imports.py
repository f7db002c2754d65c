"""The import rules that import-linter cannot state."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import goap

ROOT = Path(__file__).parent.parent
PUBLIC = {
    "goap",
    *(f"goap.{name}" for name in ["agents", "cli", "files", "grid", "startup", "view"]),
}
DEMO_FILES = sorted(ROOT.glob("*_sim/**/*.py"))


def loaded_by(statement):
    script = f"import sys; {statement}; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0, run.stderr
    return set(run.stdout.split())


def imports_in(source):
    """Each import as (module, name), with None for the name in a plain `import module`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((module, alias.name) for alias in node.names)


def private_imports(source):
    return [
        (module, name)
        for module, name in imports_in(source)
        if module.partition(".")[0] == "goap"
        and not (module in PUBLIC and name in [None, *importlib.import_module(module).__all__])
    ]


def test_importing_goap_loads_only_its_start_up_and_version():
    loaded = loaded_by("import goap") - loaded_by("import importlib")
    assert loaded - {"__future__"} == {"goap", "goap.startup", "goap.version"}


def test_planning_loads_neither_agents_nor_file_readers():
    loaded = loaded_by("from goap import Action, Goal, plan")
    assert "goap.planners" in loaded
    assert loaded & {"goap.agents", "goap.files", "goap.grid", "goap.analysis"} == set()


@pytest.mark.parametrize("package", ["goap", "shop_sim", "survival_sim"])
def test_type_checkers_see_the_names_that_a_program_gets(package):
    declared = imports_in((ROOT / package / "__init__.py").read_bytes())
    homes = {name: module for module, name in declared if name not in ("lazy_names", "VERSION")}
    starred = {}
    exec(f"from {package} import *", starred)
    assert starred.keys() - {"__builtins__", "__version__"} == homes.keys()
    for name, module in homes.items():
        assert starred[name] is getattr(importlib.import_module(module), name)


def test_names_are_listed_before_they_are_loaded_and_others_are_missing():
    assert "goap.model" not in loaded_by("import goap; assert {*goap.__all__} <= {*dir(goap)}")
    assert not hasattr(goap, "Agnet")


def test_the_toolkit_loads_no_heavy_library():
    heavy = {"arcade", "pyglet", "networkx", "hypothesis", "click", "rich", "charset_normalizer"}
    assert loaded_by("from goap import *; import goap.files") & heavy == set()


@pytest.mark.parametrize("command", ["goap.cli.main", "shop_sim.cli"])
def test_a_command_loads_no_graphics_until_it_draws(command):
    assert loaded_by(f"import {command}") & {"arcade", "pyglet"} == set()


def test_the_demos_use_only_public_names():
    found = {str(path): private_imports(path.read_bytes()) for path in DEMO_FILES}
    assert found
    assert {path: names for path, names in found.items() if names} == {}


def test_a_private_name_is_noticed():
    source = "from goap import Goal, model\nfrom goap.model import Goal\nimport goap.text"
    assert private_imports(source) == [
        ("goap", "model"),
        ("goap.model", "Goal"),
        ("goap.text", None),
    ]


def test_only_a_demos_command_reaches_for_its_drawing():
    drawing_users = {
        path.name
        for path in DEMO_FILES
        if "view" not in path.relative_to(ROOT).parts
        for module, name in imports_in(path.read_bytes())
        if "view" in [*module.split("."), name]
    }
    assert drawing_users <= {"cli.py"}
