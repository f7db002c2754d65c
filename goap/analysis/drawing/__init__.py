"""Writing an action graph or a search graph as DOT, Mermaid, SVG or PNG."""

from goap.analysis.drawing.saving import format_of, save_graph
from goap.analysis.drawing.text import to_dot, to_mermaid

__all__ = ["format_of", "save_graph", "to_dot", "to_mermaid"]
