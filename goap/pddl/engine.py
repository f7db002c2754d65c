"""The planners as an engine of unified-planning. Only that library's factory imports this."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from time import perf_counter
from typing import IO, Any
from warnings import warn

from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    LogLevel,
    LogMessage,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.model import ProblemKind
from unified_planning.model.problem_kind_versioning import LATEST_PROBLEM_KIND_VERSION

from goap.errors import InputError, ModelError
from goap.model import NoPlan, Plan, Reason
from goap.model.values import as_extent
from goap.pddl.features import SUPPORTED
from goap.pddl.translation import Translation, translate
from goap.planners import AnytimePlanner, AStarPlanner
from goap.planners.astar.planner import MAX_NODES
from goap.planners.budget import as_count

_SLICE = 0.02  # seconds between looks at the clock and at the best plan


class GoapEngine(Engine, OneshotPlannerMixin, AnytimePlannerMixin):  # type: ignore[misc]
    """`solve` gives a cheapest plan, by A*, and `get_solutions` ever cheaper ones."""

    def __init__(self, max_nodes: int = MAX_NODES) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        AnytimePlannerMixin.__init__(self)
        self._max_nodes = as_count(max_nodes, "max_nodes")

    @property
    def name(self) -> str:
        return "goap"

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(SUPPORTED, version=LATEST_PROBLEM_KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= GoapEngine.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return anytime_guarantee is AnytimeGuarantee.INCREASING_QUALITY

    def _solve(self, problem: Any, *options: Any) -> Any:
        return self._solve_with_params(problem, *options)

    def _solve_with_params(
        self,
        problem: Any,
        heuristic: object = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        **others: object,
    ) -> Any:
        _warn_of(heuristic=heuristic, output_stream=output_stream, **others)
        [result] = self._results(AStarPlanner(max_nodes=self._max_nodes), problem, timeout)
        return result

    def _get_solutions(self, problem: Any, *options: Any) -> Iterator[Any]:
        return self._get_solutions_with_params(problem, *options)

    def _get_solutions_with_params(
        self, problem: Any, timeout: float | None = None, **others: object
    ) -> Iterator[Any]:
        _warn_of(**others)
        return self._results(AnytimePlanner(max_nodes=self._max_nodes), problem, timeout)

    def _results(self, planner: AStarPlanner, problem: Any, timeout: float | None) -> Iterator[Any]:
        """Each better plan that is found on the way, and last the outcome."""
        began = perf_counter()
        deadline = math.inf if timeout is None else began + as_extent(timeout, "the timeout")

        def result(status: Any, plan: Plan | None = None, message: str = "") -> Any:
            metrics = {"engine_internal_time": str(perf_counter() - began)}
            if plan is not None:
                metrics |= {"cost": str(plan.cost), "bound": str(plan.bound)}
            steps = None if plan is None else translation.sequential_plan(plan)
            log = [LogMessage(LogLevel.WARNING, message)] if message else []
            return PlanGenerationResult(status, steps, self.name, metrics, log)

        try:
            translation = translate(problem)
            search, least = planner.start(translation.problem), math.inf
            with ExitStack() as stack:
                stack.callback(search.cancel)
                while search.result is None and (left := deadline - perf_counter()) > 0:
                    search.run(seconds=min(left, _SLICE))
                    if search.is_running and search.best and search.best.cost < least:
                        least = search.best.cost
                        yield result(Status.INTERMEDIATE, search.best)
        except (InputError, ModelError) as error:
            yield result(Status.UNSUPPORTED_PROBLEM, message=str(error))
        except MemoryError:
            yield result(Status.MEMOUT)
        else:
            status = _status(search.result, translation)
            is_stopped = status is Status.UNSOLVABLE_INCOMPLETELY
            advice = f"the search used up its budget; raise max_nodes from {self._max_nodes:,}"
            yield result(status, search.best, advice * is_stopped)


def _status(outcome: Plan | NoPlan | None, translation: Translation) -> Any:
    if outcome is None:
        return Status.TIMEOUT
    if isinstance(outcome, NoPlan):
        is_proved = outcome.reason is Reason.UNREACHABLE
        return Status.UNSOLVABLE_PROVEN if is_proved else Status.UNSOLVABLE_INCOMPLETELY
    # With no metric, unified-planning calls no plan optimal.
    is_optimal = translation.source.quality_metrics and outcome.bound >= outcome.cost
    return Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING


def _warn_of(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            warn(f"the goap engine ignores {name}", stacklevel=4)
