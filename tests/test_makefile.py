import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MAKE = shutil.which("make")
MAKEFILE = Path(__file__).parent.parent / "Makefile"


@pytest.mark.skipif(MAKE is None or sys.platform == "win32", reason="needs make and a Unix shell")
def test_recipes_get_a_path_even_in_an_empty_environment(tmp_path):
    (tmp_path / "Makefile").write_text(MAKEFILE.read_text() + "\nshow:\n\t@printenv PATH\n")
    shown = subprocess.run([MAKE, "show"], cwd=tmp_path, env={}, capture_output=True, text=True)
    assert "/usr/bin" in shown.stdout.strip().split(":")
