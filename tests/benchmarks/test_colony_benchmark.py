from click.testing import CliRunner

from benchmarks.colony import main


def test_it_compares_a_colony_with_one_of_ten_times_the_things():
    result = CliRunner().invoke(main, ["--colonists", "2", "--rows", "1", "--seconds", "2"])
    assert result.exit_code == 0, result.output
    rows = [line.split(" | ") for line in result.output.splitlines()[2:4]]
    assert [row[0] for row in rows] == ["| 210", "| 2,010"]
    assert all(int(row[2]) >= 2 for row in rows)
    assert "against at most 2×" in result.output
