"""Writing an action graph or a search graph as DOT, Mermaid, SVG or PNG."""

from goap.analysis.drawing.saving import FORMATS, format_of, save_graph
from goap.analysis.drawing.text import to_dot, to_mermaid

__all__ = ["FORMATS", "format_of", "save_graph", "to_dot", "to_mermaid"]
