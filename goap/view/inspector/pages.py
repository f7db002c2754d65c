"""The open page, and the tabs under it."""

from functools import partial

from goap.agents import Agent, Snapshot
from goap.model import Point
from goap.view.inspector.facts_page import write_facts_page
from goap.view.inspector.graph_page import draw_graph, node_in_focus, outline_of
from goap.view.inspector.node_page import write_node_page
from goap.view.inspector.plan_page import draw_plan_page
from goap.view.inspector.rows import Sheet, draw_list
from goap.view.inspector.state import PAGES, InspectorState, Page
from goap.view.inspector.why_page import draw_why_page
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect

REDRAW_PERIOD = 0.1  # real seconds: figures that change any faster cannot be read
_TABS = 26


def draw_pages(
    canvas: Canvas, state: InspectorState, area: Rect, stage: Rect, agent: Agent
) -> None:
    """Fill `area`. The graph, which needs more room, goes on `stage`."""
    snapshot = agent.snapshot()
    tabs = Rect(area.left, area.bottom - _TABS + 6, area.width, _TABS)
    _draw_tabs(canvas, state, tabs, snapshot)
    area = area._replace(height=tabs.top - 4 - area.top)
    if state.page == "Plan":
        draw_plan_page(canvas, state, area, agent, snapshot)
        return
    if state.page == "Why":
        draw_why_page(canvas, state, area, agent, snapshot)
        return
    sheet = Sheet(canvas, area.width)
    graph = outline_of(state, agent)
    if state.page == "Facts":
        write_facts_page(sheet, agent, snapshot, graph)
    else:
        draw_graph(canvas, state, stage, graph, snapshot)
        write_node_page(sheet, agent, snapshot, graph, node_in_focus(state, graph, snapshot))
    draw_list(canvas, state, state.page, area, sheet.rows)


def _draw_tabs(canvas: Canvas, state: InspectorState, area: Rect, snapshot: Snapshot) -> None:
    def open_page(page: Page, _: Point) -> None:
        state.page = page

    canvas.box(area, theme.BACKDROP, radius=8)
    blocked = sum(goal.status == "no plan" for goal in snapshot.goals)
    width = area.width / len(PAGES)
    for index, page in enumerate(PAGES):
        tab = Rect(area.left + index * width, area.top, width, area.height)
        is_open, warns = page == state.page, page == "Why" and blocked > 0
        if is_open:
            canvas.box(tab.inset(2), theme.RULE, radius=6)
        colour = theme.BAD if warns else theme.TEXT if is_open else theme.MUTED
        title = f"{page} · {blocked}" if warns else page
        canvas.text(title, *tab.centre, 12, colour, bold=is_open, align="centre", room=width)
        state.on_click(canvas.to_pixels(tab), partial(open_page, page))
