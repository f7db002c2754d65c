"""What a survivor can do about its needs. Every survivor shares the same tasks."""

from collections.abc import Iterator, Mapping

from goap import Task
from survival_sim.actions.carrying import carrying
from survival_sim.actions.consuming import Consume, Nibble, Sleep, SleepRough
from survival_sim.actions.cooking import Cook, EatCarried, Gather, NibbleCarried
from survival_sim.actions.pastimes import pastimes
from survival_sim.actions.resource_use import WaitTurn
from survival_sim.actions.searching import Explore, KeepWatch, SearchFor, WaitInNeed
from survival_sim.actions.trying import tries_for
from survival_sim.body import costs
from survival_sim.config.kinds import Kind, Use
from survival_sim.config.levels import NEED_MET_BY, OTHER
from survival_sim.config.needs import EXPLORING, Drive
from survival_sim.config.scenario import Scenario

_VERBS = {"food": "eat", "drink": "drink", "shelter": "sleep", "fire": "use_fire", OTHER: "use"}
_SMALL_HELPINGS = {("food", "hunger"): "nibble", ("drink", "thirst"): "sip"}
_SEARCHES = {"hunger": ("find_food", "starve"), "thirst": ("find_drink", "go_thirsty")}


def survivor_actions(
    scenario: Scenario, kinds: Mapping[str, Kind], drives: Mapping[str, Drive]
) -> tuple[Task, ...]:
    """`kinds` and `drives` are the scenario's, and any that plugins have added."""
    fastest = {
        name: max(abs(spec.rate_of(drive)) for spec in scenario.agents)
        for name, drive in drives.items()
    }
    senses = scenario.senses
    tasks = [*_on_the_spot(kinds, drives, fastest), SleepRough(drives), Gather(kinds)]
    for drive in drives.values():
        if drive.kills or (drive.is_own and drive.met_by != EXPLORING):
            usual = f"find_{drive.name}", f"go_without_{drive.name}"
            search, wait = _SEARCHES.get(drive.name, usual)
            tasks += (
                SearchFor(senses, search, drive, drives),
                WaitInNeed(senses, wait, drive, drives),
            )
    tasks += Explore(senses), KeepWatch(senses), *_with_raw_food(kinds, drives, fastest)
    tasks += *pastimes(senses, drives), *carrying(kinds, drives)
    tasks += tries_for(kinds, drives)
    return tuple(tasks)


def _on_the_spot(
    kinds: Mapping[str, Kind], drives: Mapping[str, Drive], rates: Mapping[str, float]
) -> Iterator[Task]:
    for tag, verb in _VERBS.items():
        tagged = {name: kind for name, kind in kinds.items() if kind.tag == tag}
        ready = {name: kind for name, kind in tagged.items() if kind.cooked is None and kind.helps}
        if ready or tag in NEED_MET_BY:
            yield (Sleep if tag == "shelter" else Consume)(verb, tag, ready, drives)
        if any(kind.capacity for kind in tagged.values()):
            yield WaitTurn(f"wait_to_{verb}", tag)
        for need, drive in drives.items():
            name = _SMALL_HELPINGS.get((tag, need), f"{verb}_for_{need}")
            is_for = [kind for kind in ready.values() if kind.purpose(tag) == need]
            # Poor sleep is planned nap by nap, as it is barred to the starving.
            if need != "tiredness" and any(costs.is_meagre(k, need, rates[need]) for k in is_for):
                yield Nibble(name, tag, ready, drives, drive)


def _with_raw_food(
    kinds: Mapping[str, Kind], drives: Mapping[str, Drive], rates: Mapping[str, float]
) -> Iterator[Task]:
    for name, kind in kinds.items():
        if (cooked := kind.cooked) is not None:
            yield Cook(name, cooked)
            ways: list[tuple[str, Use, float]] = [("cooked", cooked, cooked.cook_seconds)]
            for how, use, cooking in (*ways, ("raw", kind, 0)):
                if use.helps:
                    yield EatCarried(name, how, use, drives)
                preparing = kind.gather_seconds + cooking
                if costs.is_meagre(use, "hunger", rates["hunger"], preparing=preparing):
                    yield NibbleCarried(name, how, use, drives)
