from click.testing import CliRunner

from benchmarks import anytime


def test_the_table_has_a_proved_cost_for_a_small_problem(monkeypatch):
    monkeypatch.setattr(anytime, "KINDS", {"ladder": lambda: anytime.distracted(1)})
    monkeypatch.setattr(anytime.gc, "disable", lambda: None)
    result = CliRunner().invoke(anytime.main, ["--seconds", "60"])
    name, _, *costs, _ = result.output.splitlines()[-1].strip("| ").split(" | ")
    assert (name, costs) == ("ladder", ["30.0"] * 4)
