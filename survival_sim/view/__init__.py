"""The survival world as a scene for `goap.view`. Nothing here changes a run."""

from survival_sim.view.scene import SurvivalScene

__all__ = ["SurvivalScene"]
