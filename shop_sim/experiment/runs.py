"""Running every variant on every seed, on any executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from os import PathLike

import attrs

from goap import InputError
from shop_sim.experiment.batch import Run, run_batch
from shop_sim.experiment.digests import toolkit_digests
from shop_sim.experiment.journal import Journal, Report, run_key
from shop_sim.experiment.variants import Variant


@attrs.frozen
class Outcome:
    variant: Variant
    reports: tuple[Report, ...]
    """One `Shop.report()` for each seed, in the seeds' order."""


def run_experiment(
    variants: Sequence[Variant],
    seeds: Sequence[int],
    *,
    executor: Executor,
    journal: str | PathLike[str] | None = None,
    on_progress: Callable[[int], object] = lambda finished: None,
) -> list[Outcome]:
    """Do the runs that `journal` lacks, adding each to it as it ends.

    `on_progress` is given the number of finished runs: first those in the journal, then one
    more each time. The outcomes do not depend on the executor or on the order of finishing.
    """
    if not seeds or len(set(seeds)) < len(seeds):
        raise InputError("an experiment needs at least one seed, and no seed twice")
    code = toolkit_digests()
    runs = [
        Run(
            run_key(variant, seed, code),
            variant.name,
            seed,
            partial(play, variant, seed),
            code + variant.imports,
        )
        for seed in seeds
        for variant in variants
    ]
    reports = run_batch(runs, executor, Journal(journal), on_progress)
    return [
        Outcome(variant, tuple(reports[number :: len(variants)]))
        for number, variant in enumerate(variants)
    ]


def play(variant: Variant, seed: int) -> Report:
    with variant.shop(seed) as shop:
        return shop.run()
