"""An agent's mind, page by page. Looking never changes the run."""

from goap.view.inspector.embedded import Inspector

__all__ = ["Inspector"]
