import click
import pytest
from click.testing import CliRunner

from goap import ExhaustivePlanner
from goap.cli import Command, DemoOptions, Progress, console, demo_options, printable


def run_demo(*arguments, body=lambda: None):
    seen = []

    @click.command(cls=Command)
    @click.option("--map", "map_file")
    @demo_options
    def demo(options, map_file):
        seen.append(options)
        body()

    run = CliRunner().invoke(demo, list(map(str, arguments)), catch_exceptions=False)
    return run, (seen[0] if seen else None)


def test_the_options_arrive_as_one_value(tmp_path):
    assert run_demo()[1] == DemoOptions()
    trace = tmp_path / "t.jsonl"
    _, options = run_demo("--json", "--seed", 7, "--planner", "exhaustive", "--trace", trace)
    assert options == DemoOptions(
        headless=True, json=True, seed=7, planner="exhaustive", trace=trace
    )
    assert isinstance(options.make_planner(), ExhaustivePlanner)
    assert run_demo("--screenshot", tmp_path / "s.PNG")[1].headless


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--trace nowhere/t.jsonl", "does not exist"),
        ("--screenshot s.jpg", "must end in .png"),
        ("--screenshot s.png --trace ./s.png", "already uses"),
        ("--map m.txt --trace m.txt", "already uses"),
    ],
)
def test_a_bad_output_is_refused_before_the_run(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    run, options = run_demo(*arguments.split())
    assert (run.exit_code, options) == (2, None)
    assert cause in run.stderr


def test_ctrl_c_ends_with_one_word():
    def interrupt():
        raise KeyboardInterrupt

    run, _ = run_demo(body=interrupt)
    assert (run.exit_code, run.stderr) == (130, "interrupted\n")


def test_users_text_stays_text(capsys):
    console().print(printable("[/b] :smile: é\x1b\n\u202e\ud800"))
    assert capsys.readouterr().out == "[/b] :smile: é\\x1b\\n\\u202e\\ud800\n"


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_goes_to_standard_error_and_is_throttled(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("TTY_INTERACTIVE", raising=False)
    clock = iter([0, 0.01, 5])
    monkeypatch.setattr("goap.cli.progress.monotonic", lambda: next(clock))
    with Progress("Running", total=4) as progress:
        progress.update(1, "skipped")
        progress.update(2, "[/half]")
    out, err = capsys.readouterr()
    assert out == ""
    assert "50%" in err and "[/half]" in err and "skipped" not in err
    assert ("\x1b" in err) == terminal
