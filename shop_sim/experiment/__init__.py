"""Experiments: several variants of a shop, each run on the same seeds."""

from shop_sim.experiment.batch import ExperimentError
from shop_sim.experiment.command import experiment
from shop_sim.experiment.runs import Outcome, run_experiment
from shop_sim.experiment.summary import Estimate, Summary, summarise
from shop_sim.experiment.variants import Variant, make_variants

__all__ = [
    "Estimate",
    "ExperimentError",
    "Outcome",
    "Summary",
    "Variant",
    "experiment",
    "make_variants",
    "run_experiment",
    "summarise",
]
