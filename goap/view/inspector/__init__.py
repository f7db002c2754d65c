"""An agent's mind, page by page. Looking never changes the run."""

from goap.view.inspector.embedded import Inspector
from goap.view.inspector.state import InspectorState

__all__ = ["Inspector", "InspectorState"]
