from click.testing import CliRunner

from benchmarks.planners import main


def test_both_planners_are_measured_in_both_demos():
    short = ["--days", "1", "--minutes", "5", "--islands", "1", "--seconds", "20"]
    lines = CliRunner().invoke(main, short, catch_exceptions=False).stdout.splitlines()
    rows = [line.split()[0] for line in lines]
    assert rows == ["shop", "astar", "needs", "island", "astar", "needs"]
