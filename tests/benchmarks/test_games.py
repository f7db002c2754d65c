"""A slice of the soak of random games."""

from click.testing import CliRunner

from benchmarks.games.__main__ import main
from benchmarks.games.playing import play
from goap.agents.deciding.step_conditions import StepConditions


def test_the_first_games_break_no_law():
    result = CliRunner().invoke(main, ["--count", "60", "--jobs", "1"])
    assert result.exit_code == 0, result.output
    assert "60 games, 0 with a fault" in result.output


def test_a_seed_gives_the_same_game_again():
    first, second = play(3), play(3)
    assert first.counts == second.counts and first.counts["start"]


def test_a_runtime_that_checks_nothing_fails_it(monkeypatch):
    monkeypatch.setattr(StepConditions, "fault", lambda *_, **__: None)
    result = CliRunner().invoke(main, ["--count", "40", "--jobs", "1"])
    assert result.exit_code == 1 and "is broken" in result.output
