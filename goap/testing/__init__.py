"""Property testing, for planners, domains and whole games. Needs the `testing` extra."""

try:
    import hypothesis  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "hypothesis":
        raise
    raise ModuleNotFoundError(
        "goap.testing needs Hypothesis: pip install hypothesis", name="hypothesis"
    ) from None

from goap.testing.contract import PlannerContract, check_planner
from goap.testing.domains import check_invariant, check_reachable
from goap.testing.formulas import CostIf, Unless, ValueOf
from goap.testing.printing import as_code
from goap.testing.strategies import actions, problems, states
from goap.testing.worlds.checker import LawChecker
from goap.testing.worlds.search import check_world

__all__ = [
    "CostIf",
    "LawChecker",
    "PlannerContract",
    "Unless",
    "ValueOf",
    "actions",
    "as_code",
    "check_invariant",
    "check_planner",
    "check_reachable",
    "check_world",
    "problems",
    "states",
]
