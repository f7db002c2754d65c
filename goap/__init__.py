"""Goal-oriented action planning: cheapest plans, and agents that carry them out.

Each name is imported when it is first used, so a program loads only the parts that it needs.
"""

from goap.startup import lazy_names as _lazy_names
from goap.version import VERSION as _VERSION

TYPE_CHECKING = False  # type checkers and editors read it as true, and `typing` stays unloaded
if TYPE_CHECKING:
    from goap.agents import (
        ActionFailed,
        Agent,
        EngineNavigator,
        Entity,
        GridNavigator,
        Sensor,
        Task,
        Trace,
        World,
        action,
        sensor,
    )
    from goap.errors import CallbackError, GoapError, InputError, ModelError
    from goap.files import load_domain, load_problem
    from goap.model import (
        Action,
        ActionSet,
        Goal,
        Need,
        NoPlan,
        Plan,
        Point,
        Problem,
        Reason,
        State,
        Step,
        Target,
        Wording,
        add,
        at_least,
        at_most,
        between,
        computed,
        is_not,
        less_than,
        more_than,
        one_of,
        only_if,
        same_as,
        subtract,
    )
    from goap.planners import (
        AnytimePlanner,
        AStarPlanner,
        ExhaustivePlanner,
        NeedsPlanner,
        Planner,
        plan,
    )
else:  # hidden from type checkers, which would otherwise accept any misspelt name
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "agents": "ActionFailed Agent EngineNavigator Entity GridNavigator Sensor Task Trace"
            " World action sensor",
            "errors": "CallbackError GoapError InputError ModelError",
            "files": "load_domain load_problem",
            "model": "Action ActionSet Goal Need NoPlan Plan Point Problem Reason State Step Target"
            " Wording add at_least at_most between computed is_not less_than more_than one_of"
            " only_if same_as subtract",
            "planners": "AnytimePlanner AStarPlanner ExhaustivePlanner NeedsPlanner Planner plan",
        },
    )

__version__ = _VERSION
__all__ = [
    "AStarPlanner",
    "Action",
    "ActionFailed",
    "ActionSet",
    "Agent",
    "AnytimePlanner",
    "CallbackError",
    "EngineNavigator",
    "Entity",
    "ExhaustivePlanner",
    "Goal",
    "GoapError",
    "GridNavigator",
    "InputError",
    "ModelError",
    "Need",
    "NeedsPlanner",
    "NoPlan",
    "Plan",
    "Planner",
    "Point",
    "Problem",
    "Reason",
    "Sensor",
    "State",
    "Step",
    "Target",
    "Task",
    "Trace",
    "Wording",
    "World",
    "__version__",
    "action",
    "add",
    "at_least",
    "at_most",
    "between",
    "computed",
    "is_not",
    "less_than",
    "load_domain",
    "load_problem",
    "more_than",
    "one_of",
    "only_if",
    "plan",
    "same_as",
    "sensor",
    "subtract",
]
