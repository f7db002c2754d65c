import csv
import json
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

from goap import InputError
from shop_sim import Shop
from shop_sim.experiment import (
    ExperimentError,
    Outcome,
    Variant,
    make_variants,
    run_experiment,
    summarise,
)
from shop_sim.experiment.journal import Journal, run_key
from shop_sim.experiment.plot import draw, write_plot
from shop_sim.experiment.summary import MEASURES, critical_t, estimate, keys_without_effect
from shop_sim.experiment.tables import write_csv
from shop_sim.experiment.variants import parse_vary
from shop_sim.settings import load_shop

BRIEF = load_shop().overridden(minutes=0.5, employees=2, arrivals=200)


def variants_of(*options):
    return make_variants(BRIEF, parse_vary(options))


def made_up(choices, *figures):
    reports = tuple({measure.key: figure for measure in MEASURES} for figure in figures)
    return Outcome(Variant(settings=BRIEF, choices=choices), reports)


class Inline(Executor):
    """Does each run as it is submitted, except that run number `failing` ends in `error`."""

    def __init__(self, failing=None, error=None):
        self.count, self.failing, self.error = 0, failing, error

    def submit(self, function, *arguments):
        self.count += 1
        future = Future()
        if self.count == self.failing:
            future.set_exception(self.error)
        else:
            future.set_result(function(*arguments))
        return future


def test_variants_are_every_combination_in_order():
    variants = variants_of("employees=1, 3", "manager=on,off", "planner=needs")
    found = [(v.settings.staff.employees, v.settings.manager.on, v.planner) for v in variants]
    assert found == [(n, on, "needs") for n in (1, 3) for on in (True, False)]
    assert variants[1].name == "employees=1 manager=off"


def test_any_kind_of_setting_can_be_varied():
    first, second = variants_of(
        "customers.arrivals=[50, 100],80",
        "products.eggs.on_shelf=5",
        "products.eggs.substitute=milk",
        "durations.payment_spread=exponential",
        "staff.wage=.5",
    )
    assert (first.settings.customers.arrivals, second.settings.customers.arrivals) == (
        (50, 100),
        (80,),
    )
    eggs = first.settings.products["eggs"]
    assert (eggs.on_shelf, eggs.substitute, first.settings.staff.wage) == (5, "milk", 0.5)
    assert first.settings.durations.payment_spread == "exponential"


def test_short_names_mean_what_the_options_do():
    vary = {"employees": [2], "arrivals": [200], "minutes": [0.5]}
    assert make_variants(load_shop(), vary)[0].settings == BRIEF


def test_a_layout_can_be_varied(tmp_path):
    mirrored = "\n".join(line[::-1] for line in BRIEF.map.splitlines())
    (tmp_path / "mirrored.map").write_text(mirrored)
    (variant,) = make_variants(BRIEF, {"map_file": [tmp_path / "mirrored.map"]})
    assert variant.settings.map == mirrored


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["employes=1,2"], "did you mean 'employees'"),
        (["wage=1,2"], "did you mean 'staff.wage'"),
        (["employees"], "expected KEY=a,b,c"),
        (["employees=1,many"], "employees=many"),
        (["employees=1,2.5"], "employees=2.5"),
        (["employees=1,-1"], "must be from 0 to"),
        (["staff.wage=1,nan"], "staff.wage=nan"),
        (["manager=on,maybe"], "expected on or off"),
        (["planner=astar,neds"], "did you mean 'needs'"),
        (["staff.wage=4,4.0"], "the same shop"),
        (["employees=1", "employees=2"], "varied twice"),
        (["employees=1", "staff.employees=2"], "the same setting"),
        (["products.milk.symbol=m,z"], "symbol=z"),
        (["map_file=absent.map"], "absent.map"),
        ([f"{key}=1,2,3,4,5,6" for key in ("employees", "minutes", "arrivals")], "not 216"),
    ],
)
def test_a_bad_variation_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        variants_of(*options)


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (29, 2.045)]
)
def test_critical_t_agrees_with_the_tables(freedom, tabled):
    assert critical_t(freedom) == pytest.approx(tabled, abs=5e-4)


def test_pairing_finds_a_difference_that_the_means_hide():
    first, second = summarise([made_up({}, 100, 200, 300), made_up({}, 109, 210, 311)])
    assert first.means["profit"].margin == pytest.approx(248.41, abs=0.01)
    assert not first.differences
    gain = second.differences["profit"]
    assert (gain.mean, gain.margin) == pytest.approx((10, 2.484), abs=0.001)
    assert gain.is_clear_of_zero
    assert not estimate([5]).is_clear_of_zero


def test_a_run_is_the_shops_own_day():
    variants = variants_of("employees=1,2")
    with ThreadPoolExecutor(2) as threads:
        outcomes = run_experiment(variants, [4, 3], executor=threads)
    assert outcomes[1].reports == (Shop(BRIEF, seed=4).run(), Shop(BRIEF, seed=3).run())


def test_a_failure_loses_no_finished_run(tmp_path):
    variants, journal = variants_of("employees=1,2"), tmp_path / "runs.jsonl"
    with pytest.raises(ExperimentError, match=r"employees=2 failed on seed 1 .*no room.*resumes"):
        run_experiment(variants, [1, 2], executor=Inline(2, OSError("no room")), journal=journal)
    again = Inline()
    outcomes = run_experiment(variants, [1, 2], executor=again, journal=journal)
    assert again.count == 1
    assert outcomes == run_experiment(variants, [1, 2], executor=Inline())


def test_a_journal_survives_being_cut_anywhere(tmp_path):
    path = tmp_path / "runs.jsonl"
    for key in "ab":
        Journal(path).add(key, {"profit": 1})
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        Journal(path).add("c", {"profit": 2})
        assert list(Journal(path).reports) == [*"ab"[: whole[:length].count(b"}}")], "c"]


def test_the_key_holds_all_that_decides_a_run():
    variants = variants_of("dirt.opening_spills=1,2", "planner=astar,needs", "manager=on,off")
    keys = {run_key(each, seed, code) for each in variants for seed in (1, 2) for code in "ab"}
    assert len(keys) == 32
    assert run_key(variants_of("dirt.opening_spills=1")[0], 1, "a") in keys


def test_a_key_is_without_effect_only_if_it_never_matters():
    outcomes = [
        made_up({"a": str(a), "b": str(b), "c": str(c)}, a * b)
        for a in (0, 1)
        for b in (0, 1)
        for c in (0, 1)
    ]
    assert keys_without_effect(outcomes) == ["c"]


def test_another_file_is_not_taken_for_a_journal(tmp_path):
    (tmp_path / "trace.jsonl").write_text(json.dumps({"event": "start"}))
    with pytest.raises(InputError, match="not an experiment's journal"):
        Journal(tmp_path / "trace.jsonl")


def test_text_stays_text_in_the_csv_and_the_plot(tmp_path):
    outcomes = [made_up({"=key": value}, -1.5) for value in ("=1+1", r"$\oops$")]
    write_csv(outcomes, tmp_path / "runs.csv")
    rows = list(csv.reader((tmp_path / "runs.csv").read_text("utf-8").splitlines()))
    assert [row[:2] for row in rows[:2]] == [["'=key", "profit"], ["'=1+1", "-1.5"]]
    write_plot(summarise(outcomes), 1, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_has_a_line_for_each_value_of_the_later_keys():
    outcomes = [
        made_up({"employees": str(count), "manager": manager}, count + bonus)
        for count in (3, 4)
        for manager, bonus in (("off", 0), ("on", 10))
    ]
    profit = draw(summarise(outcomes), 1).axes[0]
    lines = {bars.get_label(): list(bars[0].get_ydata()) for bars in profit.containers}
    assert lines == {"manager=off": [3, 4], "manager=on": [13, 14]}


@pytest.mark.parametrize(
    ("values", "drawn", "line"),
    [(["5", "10", "4"], [2, 0, 1], "-"), (["plan2", "plan1"], [0, 1], "None")],
)
def test_only_numbers_are_sorted_and_joined_by_a_line(values, drawn, line):
    outcomes = [made_up({"key": value}, index) for index, value in enumerate(values)]
    profit = draw(summarise(outcomes), 1).axes[0]
    points = profit.containers[0][0]
    assert (list(points.get_ydata()), points.get_linestyle()) == (drawn, line)
    assert [label.get_text() for label in profit.get_xticklabels()] == [values[i] for i in drawn]
