"""DOT and Mermaid. Nodes get made-up identifiers, so users' names appear only as labels."""

import re

from goap.analysis.drawing.style import PLAN_LINE, lines_of, look_of, visible
from goap.analysis.graphs import Graph

# Mermaid acts on these even when they are written as entities: a line break, a formula, an icon
# and its own marks for entities. An invisible joiner splits them.
_MERMAID_MARKUP = re.compile(r"\\(?=n)|\$(?=\$)|:(?=fa-)|\ufb02(?=°)|¶(?=ß)")

# Mermaid 11's defaults. Only the page that shows a diagram can raise them, not the diagram.
_MERMAID_LIMITS = {"maxEdges": 500, "maxTextSize": 50_000}
# Past so many edges Graphviz can take minutes to place the nodes, and then to curve the edges.
_DOT_SHORTCUTS = {150: "nslimit=1, mclimit=0.1", 500: "splines=line"}


def to_dot(graph: Graph) -> str:
    """The graph in Graphviz's language."""
    names = {node: f"n{number}" for number, node in enumerate(graph)}
    title = _dot_string([visible(graph.graph.get("title", ""))])
    lines = [f"graph [rankdir=LR, labelloc=t, fontname=Helvetica, label={title}]"]
    edges = graph.number_of_edges()
    lines += [f"graph [{settings}]" for most, settings in _DOT_SHORTCUTS.items() if edges > most]
    lines.append("node [style=filled, fontname=Helvetica]")
    for node, data in graph.nodes(data=True):
        look = look_of(data)
        lines.append(
            f"{names[node]} [label={_dot_string(lines_of(node, data))},"
            f" shape={'ellipse' if look.is_round else 'box'},"
            f' fillcolor="{look.fill}", color="{look.line}", penwidth={look.width}]'
        )
    for tail, head, data in graph.edges(data=True):
        look = look_of(data)
        lines.append(f'{names[tail]} -> {names[head]} [color="{look.line}", penwidth={look.width}]')
    return "digraph goap {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _dot_string(lines: list[str]) -> str:
    # Graphviz reads entities even in plain labels.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "<": "&lt;", ">": "&gt;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'


def to_mermaid(graph: Graph) -> str:
    """The graph as a Mermaid flowchart."""
    names = {node: f"n{number}" for number, node in enumerate(graph)}
    lines = [f"%% {_mermaid_text(graph.graph.get('title') or 'graph')}"]
    alike: dict[str, list[str]] = {}
    for node, data in graph.nodes(data=True):
        look = look_of(data)
        label = '["' + "<br/>".join(map(_mermaid_text, lines_of(node, data))) + '"]'
        lines.append(names[node] + (f"({label})" if look.is_round else label))
        style = f"fill:{look.fill},stroke:{look.line},stroke-width:{look.width}px,color:#000"
        alike.setdefault(style, []).append(names[node])
    for number, (style, nodes) in enumerate(alike.items()):  # Mermaid limits the text's length
        lines += [f"classDef look{number} {style}", f"class {','.join(nodes)} look{number}"]
    marked = []
    for number, (tail, head, data) in enumerate(graph.edges(data=True)):
        lines.append(f"{names[tail]} {'==>' if data.get('in_plan') else '-->'} {names[head]}")
        marked += [str(number)] * bool(data.get("in_plan"))
    if marked:
        lines.append(f"linkStyle {','.join(marked)} stroke:{PLAN_LINE}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def mermaid_warning(graph: Graph) -> str | None:
    """Why Mermaid, as it is usually set up, would refuse `to_mermaid(graph)`, if it would."""
    length = len(to_mermaid(graph).encode("utf-16-le")) // 2  # as JavaScript counts
    sizes = {"maxEdges": graph.number_of_edges(), "maxTextSize": length}
    raised = [
        f"{name} is raised from {limit} to {sizes[name]}"
        for name, limit in _MERMAID_LIMITS.items()
        if sizes[name] > limit
    ]
    if not raised:
        return None
    return f"Mermaid may refuse this graph unless {' and '.join(raised)} in mermaid.initialize."


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, Markdown and directives in labels, so little is left as it is."""
    text = _MERMAID_MARKUP.sub("\\g<0>\u2060", text)
    return "".join(
        letter
        if letter.isalnum()
        or letter in ",.='-"
        or (letter == " " and not text.endswith("direction", 0, at))  # a keyword even in quotes
        or (letter == "_" and text[at - 1 : at].isalnum() and text[at + 1 : at + 2].isalnum())
        else f"#{ord(letter)};"
        for at, letter in enumerate(text)
    )
