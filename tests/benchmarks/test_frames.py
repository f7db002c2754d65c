from pathlib import Path

from click.testing import CliRunner

from benchmarks.frames.__main__ import main

ROOT = str(Path(__file__).parents[2])


def test_a_version_set_beside_itself_finds_the_same_plan():
    lines = CliRunner().invoke(main, [ROOT, "shop-14", "--seconds", "60"]).output.splitlines()
    _, name, figure, before, now, *_ = map(str.strip, lines[-1].split("|"))
    assert (name, figure, before) == ("shop-14", "ending", now) and float(now) > 0


def test_an_unknown_case_is_refused():
    assert "there is no case 'shop-15'" in CliRunner().invoke(main, [ROOT, "shop-15"]).output
