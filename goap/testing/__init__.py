"""Property testing, for planners and for domains. Needs the `testing` extra."""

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

__all__ = [
    "CostIf",
    "PlannerContract",
    "Unless",
    "ValueOf",
    "actions",
    "as_code",
    "check_invariant",
    "check_planner",
    "check_reachable",
    "problems",
    "states",
]
