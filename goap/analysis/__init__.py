"""Why this plan, why none, and what is wrong with a domain."""

from goap.analysis.causes import Cause, CauseKind
from goap.analysis.checks import CheckReport, Finding, check
from goap.analysis.explanation import Explanation, explain

__all__ = ["Cause", "CauseKind", "CheckReport", "Explanation", "Finding", "check", "explain"]
