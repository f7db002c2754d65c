"""Why this plan, why none, and what is wrong with a domain."""

from goap.analysis.checks import check
from goap.analysis.drawing import save_graph, to_dot, to_mermaid
from goap.analysis.explanation import Explanation, explain
from goap.analysis.findings import CheckReport
from goap.analysis.graphs import action_graph, search_graph
from goap.analysis.reasons import Reasons, why
from goap.analysis.report import PlanReport, explain_plan

__all__ = [
    "CheckReport",
    "Explanation",
    "PlanReport",
    "Reasons",
    "action_graph",
    "check",
    "explain",
    "explain_plan",
    "save_graph",
    "search_graph",
    "to_dot",
    "to_mermaid",
    "why",
]
