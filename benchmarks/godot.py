"""Runs a copy of the Godot project with no screen, for its benchmark and its tests."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
MISSING = "needs Godot 4: put `godot` on the PATH, or name it in GODOT"


def find_godot() -> str | None:
    """What `GODOT` names is not checked, so that a mistake there fails and does not skip."""
    if named := os.environ.get("GODOT"):
        return named
    for program in filter(None, map(shutil.which, ("godot", "godot4"))):
        version = subprocess.run([program, "--version"], capture_output=True, timeout=60).stdout
        if version.startswith(b"4."):
            return program
    return None


class Project:
    """The copy is made in `folder`, with `scripts` at its top."""

    def __init__(self, godot: str, folder: Path, *scripts: Path) -> None:
        self._godot, self.folder = godot, folder / "project"
        shutil.copytree(ROOT / "clients/godot", self.folder, ignore=lambda *_: [".godot"])
        for script in scripts:
            shutil.copy(script, self.folder)
        self.environment = os.environ | {"GOAP_PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
        for kind in "CONFIG", "DATA", "CACHE":  # the editor's own settings are left alone
            self.environment[f"XDG_{kind}_HOME"] = str(folder / kind.lower())
        self.run("--import", timeout=300)  # registers the add-on's classes

    def command(self, *arguments: str) -> list[str]:
        return [self._godot, "--headless", "--path", str(self.folder), *arguments]

    def run(self, *arguments: str, timeout: float = 120) -> str:
        """All that it prints. After a script error Godot may hang, or exit with 0."""
        try:
            run = subprocess.run(
                self.command(*arguments),
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired as error:
            raise RuntimeError(f"Godot hung, after: {error.output!r}") from None
        output = run.stdout.decode(errors="replace")
        if run.returncode or re.search(r"SCRIPT ERROR|Failed to load", output):
            raise RuntimeError(f"Godot failed, with exit code {run.returncode}:\n{output}")
        return output
