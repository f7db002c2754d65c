from itertools import product
from math import dist

import pytest
from click.testing import CliRunner
from hypothesis import given

from benchmarks import paths
from benchmarks.legality import is_legal, is_legal_by_centres
from benchmarks.path_peers import installed_peers
from goap.grid import ALGORITHMS
from tests.grid import brute_force as brute


@pytest.fixture
def folder(tmp_path):
    """A wall with a way under it, and queries from one side to the other."""
    (tmp_path / "wall.map").write_text("....@....\n" * 6 + ".........\n")
    lines = ["sx,sy,gx,gy,shortest"]
    for a, b in product(range(6), repeat=2):
        lines.append(f"0,{a},8,{b},{dist((0, a), (4, 6)) + 1 + dist((5, 6), (8, b))}")
    (tmp_path / "wall.csv").write_text("\n".join(lines))
    return tmp_path


def test_every_entrant_is_scored(folder):
    result = CliRunner().invoke(paths.main, [str(folder)])
    assert result.exit_code == 0
    rows = {row[0]: row for row in map(str.split, result.output.splitlines()[:-1]) if row}
    for name in ALGORITHMS:
        assert rows[name][-3:] == ["1.0000", "2.0", "0"]
    for name in installed_peers():
        assert float(rows[name][-3]) > 1
        assert rows[name][-1] == "0"


def test_a_path_through_a_wall_fails_the_run(folder, monkeypatch):
    monkeypatch.setattr(paths, "ours", lambda *_: lambda start, goal: (start, goal))
    result = CliRunner().invoke(paths.main, [str(folder)])
    assert result.exit_code == 1
    assert "paths are illegal" in result.output


@pytest.mark.parametrize("row", ["0,0,x,0,1", "0,0,4,0,4", "0,0"])
def test_a_bad_query_is_named(folder, row):
    (folder / "wall.csv").write_text(f"sx,sy,gx,gy,shortest\n{row}")
    result = CliRunner().invoke(paths.main, [str(folder)])
    assert result.exit_code == 2
    assert "wall.csv: line 2" in result.output


@given(rng=brute.randoms)
def test_the_check_of_legality_agrees_with_exact_fractions(rng):
    grid = brute.random_grid(rng)
    for _ in range(20):
        points = [brute.random_corner(rng, grid) for _ in range(rng.randint(2, 3))]
        if len(set(points)) == len(points):
            assert is_legal(grid, points) == brute.is_legal(grid, points)
            centres = [(x + 0.5, y + 0.5) for x, y in points]
            assert is_legal_by_centres(grid, points) == brute.is_legal(grid, centres)
