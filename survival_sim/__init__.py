"""A survival world whose agents eat, drink, sleep, flee and fight by plan."""

from goap.startup import lazy_names as _lazy_names

TYPE_CHECKING = False  # type checkers read it as true
if TYPE_CHECKING:
    from survival_sim.scenario import load_scenario
    from survival_sim.simulation import Survival
    from survival_sim.survivor import Survivor
else:
    __getattr__, __dir__ = _lazy_names(
        __name__, {"scenario": "load_scenario", "simulation": "Survival", "survivor": "Survivor"}
    )

__all__ = ["Survival", "Survivor", "load_scenario"]
