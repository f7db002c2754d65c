"""The install that the README calls the planner alone: the toolkit and attrs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

WITHOUT_LIBRARIES = """
import site, sys
from importlib.machinery import PathFinder

class OnlyAttrs:
    def find_spec(self, name, path, target=None):
        if path is None and name not in ("attr", "attrs", "goap", "shop_sim", "survival_sim"):
            if PathFinder.find_spec(name, [*site.getsitepackages(), site.getusersitepackages()]):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, OnlyAttrs())
"""


def run(script):
    command = [sys.executable, "-c", WITHOUT_LIBRARIES + script]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def test_the_readme_plans_and_agents_act():
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    guard = "import runpy; runpy.run_path('examples/guard.py', run_name='__main__')"
    done = run(f"{example}\nfrom goap import *\nfrom goap.grid import *\n{guard}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("package", ["goap", "shop_sim", "survival_sim"])
def test_a_command_says_what_it_lacks(package):
    done = run(f"import runpy; runpy.run_module({package!r}, run_name='__main__')")
    assert done.returncode == 2
    assert re.fullmatch(r"error: \S+ needs \w+, which is not installed; .*\n", done.stderr)
