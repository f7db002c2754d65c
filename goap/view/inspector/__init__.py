"""An agent's mind, page by page. Looking never changes the run."""

from goap.view.inspector.attached import Inspector
from goap.view.inspector.state import InspectorState

__all__ = ["Inspector", "InspectorState"]
