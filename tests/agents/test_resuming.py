"""Time stays in order after a fault or a bad timer."""

import math

import attrs
import pytest

from goap import CallbackError, ModelError, World
from shop_sim import Shop, load_shop
from survival_sim import Survival, load_scenario


def shop():
    return Shop(load_shop().overridden(minutes=1, arrivals=0, employees=1))


def survival():
    return Survival(attrs.evolve(load_scenario("foresight"), seconds=20))


@pytest.mark.parametrize("make", [shop, survival])
def test_a_run_that_goes_on_after_a_fault_ends_as_one_without_it(make):
    upset = make()
    upset.world.after(5, lambda: 1 / 0)
    with pytest.raises(CallbackError):
        upset.run()
    assert upset.run() == make().run()


@pytest.mark.parametrize("phase", [-1, math.nan, math.inf, "half"])
def test_a_phase_that_makes_no_sense_is_refused(phase):
    with pytest.raises(ModelError, match="phase"):
        World().every(1, print, phase=phase)
