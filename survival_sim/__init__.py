"""A survival world whose agents eat, drink, sleep, flee and fight by plan."""

from goap.startup import lazy_names as _lazy_names

TYPE_CHECKING = False  # type checkers read it as true
if TYPE_CHECKING:
    from survival_sim.body.survivor import Survivor
    from survival_sim.config.scenario import load_scenario
    from survival_sim.simulation import Survival
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {"config.scenario": "load_scenario", "simulation": "Survival", "body.survivor": "Survivor"},
    )

__all__ = ["Survival", "Survivor", "load_scenario"]
