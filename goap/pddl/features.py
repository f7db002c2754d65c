"""Which of unified-planning's kinds of problem can be translated."""

from typing import Any

from goap.errors import InputError

SUPPORTED = frozenset(
    {
        "ACTION_BASED",
        "FLAT_TYPING",
        "HIERARCHICAL_TYPING",
        "NEGATIVE_CONDITIONS",
        "DISJUNCTIVE_CONDITIONS",
        "EQUALITIES",
        "EXISTENTIAL_CONDITIONS",
        "UNIVERSAL_CONDITIONS",
        "CONDITIONAL_EFFECTS",
        "FORALL_EFFECTS",
        "INCREASE_EFFECTS",
        "DECREASE_EFFECTS",
        "STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
        "STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS",
        "FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
        "FLUENTS_IN_NUMERIC_ASSIGNMENTS",
        "SIMPLE_NUMERIC_PLANNING",
        "GENERAL_NUMERIC_PLANNING",
        "INT_FLUENTS",
        "REAL_FLUENTS",
        "UNDEFINED_INITIAL_NUMERIC",
        "ACTIONS_COST",
        "FINAL_VALUE",
        "PLAN_LENGTH",
        "STATIC_FLUENTS_IN_ACTIONS_COST",
        "FLUENTS_IN_ACTIONS_COST",
        "INT_NUMBERS_IN_ACTIONS_COST",
        "REAL_NUMBERS_IN_ACTIONS_COST",
    }
)


def require_supported(problem: Any) -> None:
    if others := sorted(problem.kind.features - SUPPORTED):
        raise InputError(f"not supported: {', '.join(others).lower().replace('_', ' ')}")
    if len(problem.quality_metrics) > 1:
        raise InputError("not supported: more than one metric")
    if any(metric.is_maximize_expression_on_final_state() for metric in problem.quality_metrics):
        raise InputError("not supported: a metric to maximize")
