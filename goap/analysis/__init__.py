"""Why this plan, why none, and what is wrong with a domain."""

from goap.analysis.alternatives import Alternatives, alternatives
from goap.analysis.causes import Cause, CauseKind
from goap.analysis.checks import CheckReport, Finding, check
from goap.analysis.drawing import save_graph, to_dot, to_mermaid
from goap.analysis.explanation import Explanation, explain
from goap.analysis.graphs import action_graph, search_graph
from goap.analysis.report import PlanReport, explain_plan
from goap.analysis.story import StepStory, story
from goap.analysis.why_not import WhyNot, why_not

__all__ = [
    "Alternatives",
    "Cause",
    "CauseKind",
    "CheckReport",
    "Explanation",
    "Finding",
    "PlanReport",
    "StepStory",
    "WhyNot",
    "action_graph",
    "alternatives",
    "check",
    "explain",
    "explain_plan",
    "save_graph",
    "search_graph",
    "story",
    "to_dot",
    "to_mermaid",
    "why_not",
]
