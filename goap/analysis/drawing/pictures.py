"""SVG and PNG, from one list of shapes."""

import math
from html import escape
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from goap.analysis.drawing.layout import lay_out
from goap.analysis.drawing.style import FAINT_INK, INK, PAPER, Look, lines_of, look_of, visible
from goap.analysis.graphs import Graph
from goap.errors import InputError
from goap.files.fonts import load_font
from goap.model import Point

_MARGIN, _HEADER, _LINE_HEIGHT, _SIZE, _SMALL = 20, 66, 16, 13, 11
_LONGEST_LINE = 48
_MAX_PIXELS = 60_000_000
_MEASURED_AT = 60
_KEY = "Green conditions hold at the start."


class _Text(NamedTuple):
    text: str
    x: float
    baseline: float
    size: int
    colour: str


class _Shapes:
    """What to draw, in order: edges with the plan's on top, boxes, then text."""

    def __init__(self, graph: Graph) -> None:
        self.font = load_font(_MEASURED_AT)
        self.edges: list[tuple[list[Point], list[Point], Look]] = []
        self.boxes: list[tuple[float, float, float, float, float, Look]] = []
        self.texts = [_Text(visible(graph.graph.get("title", "")), _MARGIN, 30, 15, INK)]
        if any(data.get("at_start") for data in graph.nodes.values()):
            self.texts.append(_Text(_KEY, _MARGIN, 48, _SMALL, FAINT_INK))
        header = max(self._width(text.text, text.size) for text in self.texts)
        labels = {node: _sized(lines_of(node, data)) for node, data in graph.nodes(data=True)}
        sizes = {
            node: (max(self._width(*line) for line in lines) + 22, len(lines) * _LINE_HEIGHT + 10)
            for node, lines in labels.items()
        }
        layout = lay_out(graph, sizes)
        self.width = math.ceil(max(layout.width, header)) + 2 * _MARGIN
        self.height = math.ceil(layout.height) + _HEADER + _MARGIN
        for edge, route in layout.routes.items():
            points = [(x + _MARGIN, y + _HEADER) for x, y in route]
            x, y = points[-1]
            base = x - math.copysign(8, x - points[0][0])
            arrow = [(x, y), (base, y - 4), (base, y + 4)]
            self.edges.append(([*points[:-1], (base, y)], arrow, look_of(graph.edges[edge])))
        self.edges.sort(key=lambda edge: edge[2].width)
        for node, box in layout.boxes.items():
            look = look_of(graph.nodes[node])
            x, top = box.x + _MARGIN, box.y - box.height / 2 + _HEADER
            radius = 11 if look.is_round else 3
            self.boxes.append((x - box.width / 2, top, box.width, box.height, radius, look))
            for row, (text, size) in enumerate(labels[node], start=1):
                left, baseline = x - self._width(text, size) / 2, top + row * _LINE_HEIGHT + 1
                self.texts.append(_Text(text, left, baseline, size, FAINT_INK if row > 1 else INK))

    def _width(self, text: str, size: int) -> float:
        # The font lacks Chinese and the like, which a viewer of SVG sets a full em wide.
        wide = sum(letter >= "\u2e80" for letter in text)
        return (self.font.getlength(text) / _MEASURED_AT + 0.4 * wide) * size


def _sized(lines: list[str]) -> list[tuple[str, int]]:
    cut = [
        line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…" for line in lines
    ]
    return [(line, _SMALL if row else _SIZE) for row, line in enumerate(cut or [""])]


def to_svg(graph: Graph) -> str:
    def listed(points: list[Point]) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)

    shapes = _Shapes(graph)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{shapes.width}" height="{shapes.height}"'
        f' viewBox="0 0 {shapes.width} {shapes.height}"'
        ' font-family="Liberation Sans, Arial, Helvetica, sans-serif">',
        f'<rect width="100%" height="100%" fill="{PAPER}"/>',
    ]
    for points, arrow, look in shapes.edges:
        stroke = f'stroke="{look.line}" stroke-width="{look.width}"'
        parts.append(f'<polyline points="{listed(points)}" fill="none" {stroke}/>')
        parts.append(f'<polygon points="{listed(arrow)}" fill="{look.line}"/>')
    for x, y, width, height, radius, look in shapes.boxes:
        parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" rx="{radius}"'
            f' fill="{look.fill}" stroke="{look.line}" stroke-width="{look.width}"/>'
        )
    for text, x, y, size, colour in shapes.texts:
        place = f'x="{x:.1f}" y="{y:.1f}"'
        parts.append(f'<text {place} font-size="{size}" fill="{colour}">{escape(text)}</text>')
    return "\n".join([*parts, "</svg>\n"])


def to_png(graph: Graph) -> bytes:
    shapes = _Shapes(graph)
    # Pillow's lines are jagged, so the picture is drawn large and shrunk.
    scale = min(4, math.isqrt(_MAX_PIXELS // (shapes.width * shapes.height)))
    if scale < 1:
        raise InputError("this graph is too large for a PNG; write SVG or DOT instead")

    def scaled(points: list[Point]) -> list[Point]:
        return [(x * scale, y * scale) for x, y in points]

    image = Image.new("RGB", (shapes.width * scale, shapes.height * scale), PAPER)
    pen = ImageDraw.Draw(image)
    for points, arrow, look in shapes.edges:
        pen.line(scaled(points), look.line, round(look.width * scale), joint="curve")
        pen.polygon(scaled(arrow), look.line)
    for x, y, width, height, radius, look in shapes.boxes:
        corners = scaled([(x, y), (x + width, y + height)])
        thickness = int(look.width * scale)
        pen.rounded_rectangle(corners, radius * scale, look.fill, look.line, thickness)
    fonts = {size: load_font(size * scale) for size in {text.size for text in shapes.texts}}
    for text, x, y, size, colour in shapes.texts:
        pen.text((x * scale, y * scale), text, colour, fonts[size], anchor="ls")
    file = BytesIO()
    image.reduce(2 if scale == 4 else scale).save(file, "PNG")
    return file.getvalue()
