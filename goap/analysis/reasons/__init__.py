"""An agent's reasons as sentences, for someone who has not read its code."""

from goap.analysis.reasons.narrator import Reasons, why

__all__ = ["Reasons", "why"]
