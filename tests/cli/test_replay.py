import io
import json
import re
import tomllib
from functools import partial
from unittest import mock

import attrs
import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from goap import World
from goap.agents.harness.replay import Replay, record_end
from goap.files.trace import TraceFile
from goap.version import VERSION
from shop_sim import cli as shop_cli
from shop_sim.meddling import meddle as meddle_in_shop
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from survival_sim import cli as survival_cli
from survival_sim.config.scenario import load_scenario
from survival_sim.meddling import meddle as meddle_on_island
from survival_sim.simulation import Survival
from tests.files.formats import SAVED

SHOP = ["--minutes", 1, "--arrivals", 120, "--seed", 5]
ISLAND = ["--seconds", 12, "--seed", 5]
PLUGIN = """
from pathlib import Path

def setup(shop):
    Path("ran").touch()
    shop.hire()
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def recorded_day(tmp_path_factory):
    trace = tmp_path_factory.mktemp("recorded") / "day.jsonl"
    assert run(shop_cli.main, *SHOP, "--json", "--trace", trace).exit_code == 0
    return trace.read_bytes()


@pytest.fixture
def shop_trace(tmp_path, recorded_day):
    (tmp_path / "day.jsonl").write_bytes(recorded_day)
    return tmp_path / "day.jsonl"


def edit(trace, change):
    records = [json.loads(line) for line in trace.read_text("utf-8").splitlines()]
    change(records)
    trace.write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (shop_cli.main, [*SHOP, "--planner", "needs", "--no-manager"]),
        (survival_cli.main, [*ISLAND, "--planner", "astar", "--agents", 3]),
    ],
)
def test_a_replay_gives_the_live_report(command, arguments):
    live = run(command, *arguments, "--json", "--trace", "run.jsonl")
    again = run(command, "--replay", "run.jsonl", "--json")
    assert (again.exit_code, again.stdout) == (0, live.stdout)
    assert "matches the trace" in again.stderr


def a_shop(stream):
    return Shop(load_shop().overridden(minutes=5), seed=2, trace_stream=stream)


def an_island(stream):
    return Survival(attrs.evolve(load_scenario(), seconds=60), seed=2, trace_stream=stream)


def open_cell(sim, index):
    cells = [(x, y) for x in range(20, 40) for y in range(20, 30)]
    is_free = (c for c in cells if not sim.terrain.objection_to(c))
    far = [c for c in is_free if not sim.world.near((c[0] + 0.5, c[1] + 0.5), 2)]
    return list(far[index * 7])


@settings(max_examples=3, deadline=None)
@given(st.lists(st.floats(0.01, 2), min_size=4, max_size=4), st.floats(0.02, 3))
@pytest.mark.parametrize("build", [a_shop, an_island])
def test_a_run_with_meddling_ends_in_the_same_state_however_it_is_played(build, waits, stride):
    stream = io.StringIO()
    live = build(stream)
    meddle = meddle_in_shop if build is a_shop else meddle_on_island
    for index, wait in enumerate(waits):
        live.update(wait)
        if build is a_shop:
            what = ("crowd", "hire", "spill", "dismiss")[index]
            meddle(
                live, what, **({"at": list(live.floor.sales_floor[9])} if what == "spill" else {})
            )
        else:
            meddle(live, ("food", "wall", "predator", "wall")[index], at=open_cell(live, index))
    live.update(3)
    record_end(live.world)
    events = [json.loads(line) for line in stream.getvalue().splitlines()[1:]]

    replay = Replay(build, lambda: iter(events), meddle)
    replay.advance(sum(waits) / 2)
    replay.rewind()
    while not replay.is_over:
        replay.advance(stride)
    assert replay.departure is None
    assert replay.simulation.report() == live.report()
    assert replay.simulation.world.trace.tail == live.world.trace.tail


def test_the_last_checksum_goes_by_value():
    def checksum(gold):
        world = World(facts={"gold": gold})
        record_end(world)
        return world.trace.tail[-1]["state"]

    assert checksum(100) == checksum(100.0) == checksum(100 + 1e-9) != checksum(101)
    assert checksum(0) == checksum(-1e-9)


def first(records, kind):
    return next(record for record in records if record.get("event") == kind)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda records: records[0].update(seed=6), "departs"),
        (lambda records: first(records, "plan").update(cost=-1), "not -1"),
        (lambda records: records.remove(first(records, "finish")), "finish"),
        (lambda records: records[-1].update(state="0"), "ends in another state"),
        (lambda records: records.insert(-1, {**records[-1], "event": "dance"}), "dance"),
        (lambda records: records.insert(1, {"t": 0, "event": "meddle", "what": 7}), "departs"),
        (lambda records: records[-1].update(t=9000), "at"),
    ],
)
def test_a_departure_is_said(shop_trace, change, said):
    edit(shop_trace, change)
    again = run(shop_cli.main, "--replay", shop_trace, "--json")
    last = again.stderr.splitlines()[-1]
    assert again.exit_code == 1 and "departs from the trace" in last and said in last


def test_keys_that_the_recording_lacks_are_no_departure(shop_trace):
    edit(shop_trace, lambda records: first(records, "plan").pop("why"))
    again = run(shop_cli.main, "--replay", shop_trace, "--json")
    assert again.exit_code == 0 and "departs" not in again.stderr


@pytest.mark.parametrize(("name", "cli"), [("shop", shop_cli), ("survival", survival_cli)])
def test_a_trace_of_the_first_release_plays_and_says_where_it_departs(name, cli):
    trace = SAVED / f"{name}.jsonl"
    again = run(cli.main, "--replay", trace, "--json")
    assert again.exit_code == 1 and json.loads(again.stdout)["plans"] > 0
    assert f"from version '0.1.0', and this is {VERSION}." in again.stderr
    departure = re.search(r"departs from the trace at ([0-9.]+) s: ", again.stderr)
    assert 0 <= float(departure[1]) <= json.loads(trace.read_bytes().splitlines()[-1])["t"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trace_cut_in_mid_line_plays_to_the_cut(shop_trace, encoding):
    lines = shop_trace.read_text("utf-8").splitlines()[:60]
    shop_trace.write_bytes(" \r\n\r\n".join(lines).encode(encoding)[:-9])
    again = run(shop_cli.main, "--replay", shop_trace, "--json")
    assert again.exit_code == 0 and "cut off in line 119" in again.stderr
    assert f"up to {json.loads(lines[-2])['t']:g} s" in again.stderr


def test_code_that_a_trace_names_is_not_loaded(tmp_path):
    (tmp_path / "more.py").write_text(PLUGIN)
    run(shop_cli.main, *SHOP, "--json", "--plugin", "more.py", "--trace", "day.jsonl")
    (tmp_path / "ran").unlink()
    without = run(shop_cli.main, "--replay", "day.jsonl", "--json")
    assert without.exit_code == 1 and "['more.py']" in without.stderr
    assert not (tmp_path / "ran").exists()
    assert (
        run(shop_cli.main, "--replay", "day.jsonl", "--json", "--plugin", "more.py").exit_code == 0
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda records: records.clear(), "the file is empty"),
        (lambda records: records.pop(0), "line 1: a trace begins with a header"),
        (lambda records: records[0].update(format=2), "format: this file is in format 2"),
        (lambda records: records[0].update(demo="survival"), "this trace is of the 'survival'"),
        (lambda records: records[0].update(planner="os.system"), "planner: the run needs"),
        (lambda records: records[0]["settings"].update(minutes="2"), "settings.minutes: "),
        (lambda records: records[0]["settings"].update(map="###"), ""),
        (lambda records: records[3].pop("t"), "line 4: an event needs its time"),
        (lambda records: records[3].update(t=float("nan")), "line 4: an event needs its time"),
        (lambda records: records[3].update(t=50), "line 5: time goes back"),
        (lambda records: records.insert(3, [1]), "line 4: expected a JSON object"),
        (lambda records: records.insert(3, records[0]), "line 4: a second trace begins here"),
    ],
)
def test_a_bad_trace_gets_one_message(shop_trace, change, cause):
    edit(shop_trace, change)
    refused = run(shop_cli.main, "--replay", "day.jsonl", "--json")
    assert refused.exit_code == 2 and refused.stderr.count("\n") == 1
    assert f"day.jsonl: {cause}" in refused.stderr


def test_a_broken_line_is_forgiven_only_at_the_end(shop_trace):
    lines = shop_trace.read_text("utf-8").splitlines()
    shop_trace.write_text("\n".join([*lines[:5], lines[5][:20], *lines[6:]]))
    assert "line 6: not valid JSON" in run(shop_cli.main, "--replay", shop_trace).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seed", 1], "--seed does not go with --replay"),
        (["--minutes", 1], "--minutes does not go with --replay"),
        (["--customers", "day.jsonl"], "already uses"),
    ],
)
def test_options_that_would_spoil_a_replay_are_refused(shop_trace, arguments, cause):
    before = shop_trace.read_bytes()
    refused = run(shop_cli.main, "--replay", "day.jsonl", *arguments)
    assert refused.exit_code == 2 and cause in refused.stderr
    assert shop_trace.read_bytes() == before


def test_an_output_cannot_replace_a_scenarios_map(tmp_path):
    (tmp_path / "s.map").write_text("...\n...\n")
    scenario = 'map_file = "s.map"\nagents = [{name = "a", position = [0, 0]}]'
    (tmp_path / "s.toml").write_text(scenario)
    refused = run(survival_cli.main, "--scenario", "s.toml", "--json", "--trace", "s.map")
    assert refused.exit_code == 2 and "already uses" in refused.stderr


def test_a_trace_is_read_once_to_check_it_and_once_to_play_it(shop_trace):
    with mock.patch.object(
        TraceFile, "events", autospec=True, side_effect=TraceFile.events
    ) as read:
        assert run(shop_cli.main, "--replay", shop_trace, "--json").exit_code == 0
    assert read.call_count == 2


@pytest.mark.parametrize(
    ("command", "length"), [(shop_cli.main, "--minutes"), (survival_cli.main, "--seconds")]
)
def test_a_demo_parses_its_file_once(command, length):
    with mock.patch("tomllib.loads", wraps=tomllib.loads) as parse:
        assert run(command, length, 0, "--json").exit_code == 0
    assert parse.call_count == 1


def test_a_loaded_plugin_is_not_blamed_for_how_the_command_ends(shop_trace, tmp_path):
    (tmp_path / "extra.py").write_text(PLUGIN)
    replay = ["--replay", shop_trace, "--json", "--plugin", "extra.py"]
    departed = run(shop_cli.main, *replay)
    assert departed.exit_code == 1 and "error" not in departed.stderr
    assert departed.stderr.splitlines()[-1].startswith("The run departs")
    refused = run(shop_cli.main, *replay, "--seed", 1)
    assert refused.exit_code == 2 and refused.stderr.startswith("error: --seed does not go with")


@pytest.mark.parametrize(
    ("header", "code", "said"),
    [
        ({"format": 1.0, "seed": 5.0}, 0, "matches the trace"),
        ({"format": 1.5}, 2, "format: expected a whole number, not 1.5"),
        ({"format": 2.0, "seed": None}, 2, "is in format 2,"),
        ({"seed": 5.5}, 2, "seed: expected a whole number, not 5.5"),
    ],
)
def test_the_numbers_of_a_header_go_by_value(shop_trace, header, code, said):
    edit(shop_trace, lambda records: records[0].update(header))
    result = run(shop_cli.main, "--replay", shop_trace, "--json")
    assert result.exit_code == code and said in result.stderr


def rush(shop):
    meddle_in_shop(shop, "crowd", count=2)
    meddle_in_shop(shop, "hire")


def set_timers(shop, times):
    for time in times:
        shop.world.after(time, partial(rush, shop))
    shop.world.after(times[0], lambda: shop.world.after(0, partial(meddle_in_shop, shop, "hire")))


@settings(max_examples=3, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 2, 2.5, 4]), min_size=1, max_size=3), st.booleans())
@example([2, 2], False)
@example([2, 2], True)
def test_meddling_from_timers_replays_whether_or_not_the_run_has_them(times, is_built_in):
    def build(stream):
        shop = a_shop(stream)
        if is_built_in:
            meddle_in_shop(shop, "crowd", count=1)
            set_timers(shop, times)
        return shop

    stream = io.StringIO()
    live = build(stream)
    live.world.every(1, int, saved=False)  # as a window's charts do, which the replay lacks
    if not is_built_in:
        set_timers(live, times)
    live.update(2)
    meddle_in_shop(live, "hire")
    live.update(6)
    record_end(live.world)
    events = [json.loads(line) for line in stream.getvalue().splitlines()[1:]]

    replay = Replay(build, lambda: iter(events), meddle_in_shop)
    while not replay.is_over:
        replay.advance(0.7)
    assert replay.departure is None
    assert replay.simulation.report() == live.report()
