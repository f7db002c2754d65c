"""The planners as an engine of unified-planning. Only that library's factory imports this."""

import math
from collections.abc import Iterator
from time import perf_counter
from typing import IO, Any
from warnings import warn

from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    LogLevel,
    LogMessage,
    PlanGenerationResult,
    SequentialPlanValidator,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.model import ProblemKind
from unified_planning.model.problem_kind_versioning import LATEST_PROBLEM_KIND_VERSION

from goap.errors import InputError, ModelError
from goap.model import NoPlan, Plan, Reason
from goap.model.values import DECIMALS, as_extent
from goap.pddl.features import SUPPORTED
from goap.pddl.rounding import may_round
from goap.pddl.translation import Translation, translate
from goap.planners import AnytimePlanner, AStarPlanner
from goap.planners.astar.planner import MAX_NODES
from goap.planners.budget import as_count

_SLICE = 0.02  # seconds between looks at the clock and at the best plan


class GoapEngine(Engine, OneshotPlannerMixin, AnytimePlannerMixin):  # type: ignore[misc]
    """`solve` gives a cheapest plan, by A*, and `get_solutions` ever cheaper ones.

    Those before the last are `INTERMEDIATE`. `UNSOLVABLE_INCOMPLETELY` means that the budget ran
    out, or that rounding may have hidden a plan.
    """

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
        try:
            results = _Results(self.name, translate(problem), began)
            search, least = planner.start(results.translation.problem), math.inf
            try:
                while search.is_running and (left := deadline - perf_counter()) > 0:
                    search.run(seconds=min(left, _SLICE))
                    if search.is_running and search.best and search.best.cost < least:
                        least = search.best.cost
                        if (found := results.of(Status.INTERMEDIATE, search.best)).plan:
                            yield found
            finally:
                search.cancel()
        except (InputError, ModelError) as error:
            yield _result(self.name, Status.UNSUPPORTED_PROBLEM, str(error))
        except MemoryError:
            yield _result(self.name, Status.MEMOUT)
        else:
            yield results.final(search.result, search.best)


class _Results:
    """Where numbers may have been rounded, nothing is claimed as proved, and plans are checked."""

    def __init__(self, engine: str, translation: Translation, began: float) -> None:
        self.translation, self._engine, self._began = translation, engine, began
        self._is_exact = not may_round(translation.problem)

    def final(self, outcome: Plan | NoPlan | None, best: Plan | None) -> Any:
        if outcome is None:
            return self.of(Status.TIMEOUT, best)
        if isinstance(outcome, Plan):
            # With no metric, unified-planning calls no plan optimal.
            has_metric = bool(self.translation.source.quality_metrics)
            is_optimal = has_metric and self._is_exact and outcome.bound >= outcome.cost
            return self.of(
                Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING, best
            )
        if outcome.reason is not Reason.UNREACHABLE:
            advice = "the search used up its budget; raise the engine's max_nodes"
            return _result(self._engine, Status.UNSOLVABLE_INCOMPLETELY, advice)
        return self.of(
            Status.UNSOLVABLE_PROVEN if self._is_exact else Status.UNSOLVABLE_INCOMPLETELY
        )

    def of(self, status: Any, plan: Plan | None = None) -> Any:
        steps = None if plan is None else self.translation.sequential_plan(plan)
        if steps is not None and not self._is_exact and not self._is_valid(steps):
            status, steps = Status.UNSOLVABLE_INCOMPLETELY, None
        warning = "" if self._is_exact else f"numbers were rounded to {DECIMALS} decimals"
        seconds = {"engine_internal_time": str(perf_counter() - self._began)}
        return _result(self._engine, status, warning, steps, seconds)

    def _is_valid(self, steps: Any) -> bool:
        validator = SequentialPlanValidator(environment=self.translation.source.environment)
        validator.skip_checks = True  # it does not declare undefined numbers, though it takes them
        return bool(validator.validate(self.translation.source, steps))


def _result(
    engine: str, status: Any, warning: str = "", plan: Any = None, metrics: object = None
) -> Any:
    log = [LogMessage(LogLevel.WARNING, warning)] if warning else []
    return PlanGenerationResult(status, plan, engine, metrics, log)


def _warn_of(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            warn(f"the goap engine ignores {name}", stacklevel=4)
