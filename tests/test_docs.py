"""Runs the examples in README.md and docs/.

The blocks of a page run in order in one empty folder. A block whose first line is the comment
`# file: NAME` is saved there; other `python` blocks share a namespace; and the `$` lines of
`console` blocks that call one of the project's commands must not crash or be refused, unless
the page shows that very error below them.
"""

import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest
from click.testing import CliRunner

from goap.cli.main import main as goap_main
from shop_sim.cli import main as shop_main
from survival_sim.cli import main as survival_main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
COMMANDS = {
    "goap": ("goap", goap_main),
    "shop-sim": ("shop_sim", shop_main),
    "survival-sim": ("survival_sim", survival_main),
}
BLOCK = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
FILE_COMMENT = re.compile(r"(?:#|//|;) file: (\S+) *\n")


def run_page(text, name, namespace):
    for block in BLOCK.finditer(text):
        language, body = block[2], textwrap.dedent(block[3])
        if saved := FILE_COMMENT.match(body):
            Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(saved[1]).write_text(body[saved.end() :], encoding="utf-8")
        elif language == "python":
            padding = "\n" * text.count("\n", 0, block.start(3))  # tracebacks name the page's line
            exec(compile(padding + body, name, "exec"), namespace)
        elif language == "console":
            for entry in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                line, _, shown = entry.partition("\n")
                run_command(line, shown)


def outcome_of(program, arguments):
    """The exit code and standard error. Only what draws or starts workers needs a process."""
    module, command = COMMANDS[program]
    if {"--screenshot", "--record", "experiment"}.isdisjoint(arguments):
        result = CliRunner().invoke(command, arguments, prog_name=program, catch_exceptions=False)
        return result.exit_code, result.stderr
    line = [sys.executable, "-m", module, *arguments]
    run = subprocess.run(line, capture_output=True, encoding="utf-8", errors="replace", timeout=120)
    return run.returncode, run.stderr


def run_command(line, shown):
    program, *arguments = shlex.split(re.split(r" [|>] ", line)[0], comments=True)
    if program not in COMMANDS:
        return
    code, errors = outcome_of(program, arguments)
    if shown.startswith("error: "):
        assert (code, errors.split()) == (2, shown.split()), line
    else:
        assert code in (0, 1), f"{line}\n{errors}"
        assert "Traceback" not in errors, f"{line}\n{errors}"
        assert "No module named" not in errors, f"{line}\n{errors}"


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """A real module's, as attrs and dataclasses look up the module of a class."""
    module = ModuleType("docs_page")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return vars(module)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, namespace):
    run_page(page.read_text(encoding="utf-8"), str(page), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "page",
    [
        "```python\nx = 1\n```\n```python\nassert x == 2\n```\n",
        "```console\n$ goap plan missing.toml\n```\n",
        "```console\n$ goap plan missing.toml\nerror: another message\n```\n",
    ],
)
def test_a_wrong_example_is_noticed(page, namespace):
    with pytest.raises(AssertionError):
        run_page(page, "page", namespace)
