"""The right-hand panel: clock, key figures, charts, and the selected agent."""

from functools import partial

from goap.agents import Agent
from goap.view.hud.charts import draw_charts, draw_figures
from goap.view.hud.toasts import room_under_toasts
from goap.view.inspector.heading import draw_gauges, draw_name
from goap.view.inspector.pages import draw_pages
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.scene.scene import Scene
from goap.view.session.viewer import Viewer

_MOST_FIGURES, _MOST_CHARTS, _MOST_GAUGES = 6, 4, 12
_MARGIN = 16
_LEAST_PAGE = 290  # the height in which the inspector can show a sentence, a long goal and step
_HINT = 30


def draw_panel(canvas: Canvas, viewer: Viewer) -> None:
    panel = canvas.from_pixels(viewer.layout.panel)
    canvas.box(panel, theme.PANEL)
    area = _draw_clock(canvas, panel.inset(_MARGIN), viewer)
    scene, agent, state = viewer.scene, viewer.selected, viewer.inspector
    state.begin(agent)
    if agent is None:
        x, y = _draw_summary(canvas, area, viewer, spare=_HINT).centre
        canvas.text("Click an agent to see its plan", x, y, 13, theme.MUTED, align="centre")
        return
    if state.page == "Plan":  # the other pages need the room
        rest = _draw_heading(Canvas(canvas.fonts, canvas.scale), area, scene, agent)
        area = _draw_summary(canvas, area, viewer, spare=rest.top - area.top + _LEAST_PAGE)
    area = _draw_heading(canvas, area, scene, agent)
    stage = room_under_toasts(canvas, viewer)
    if state.page == "Graph":  # it hides the world behind the toasts too
        canvas.box(canvas.from_pixels(viewer.layout.world), theme.BACKDROP)
        state.cover(viewer.layout.world)
    draw_pages(canvas, state, area, stage, agent)


# Each of these returns what is left of `area`.


def _draw_clock(canvas: Canvas, area: Rect, viewer: Viewer) -> Rect:
    scene, y = viewer.scene, area.top + 15
    if viewer.is_over:
        state, colour = "Finished", theme.GOOD
    elif viewer.paused:
        state, colour = f"Paused · {viewer.speed:g}×", theme.ACCENT
    elif viewer.is_skipping:
        state, colour = "►► Skipping", theme.CARD
    else:
        state, colour = f"► {viewer.speed:g}×", theme.CARD
    width = canvas.measure(state, 12, bold=True) + 20
    pill = Rect(area.right - width, y - 11, width, 22)
    canvas.box(pill, colour, radius=11)
    canvas.text(state, *pill.centre, 12, theme.readable_on(colour), bold=True, align="centre")
    room = pill.left - 8 - area.left
    used = canvas.text(scene.clock_text(), area.left, y, 30, bold=True, room=room) + 10
    parts = scene.status_text().splitlines()
    status = canvas.paragraph(" · ".join(parts), 12, room - used, most=2)
    if len(parts) == 2:
        width = max(canvas.measure(part, 12) for part in parts)
        status = status._replace(lines=tuple(parts), is_cut=False, width=width)
    if not status.is_cut and status.width <= room - used:
        canvas.write(status, area.left + used, y + 5 - status.overhang, theme.MUTED)
        return area.below(area.top + 44)
    status = canvas.paragraph(status.text, 12, area.width, most=2)
    canvas.write(status, area.left, area.top + 42, theme.MUTED)
    return area.below(area.top + 44 + status.height)


def _draw_summary(canvas: Canvas, area: Rect, viewer: Viewer, *, spare: float) -> Rect:
    """The figures and the charts, each only if it leaves the height `spare`."""
    for draw in (
        partial(draw_figures, figures=viewer.scene.figures()[:_MOST_FIGURES]),
        partial(draw_charts, charts=viewer.history.series[:_MOST_CHARTS]),
    ):
        draft = Canvas(canvas.fonts, canvas.scale)
        rest = area.below(area.top + draw(draft, area))
        if rest.height >= spare:
            canvas.marks += draft.marks
            canvas.tips += draft.tips
            area = rest
    return area


def _draw_heading(canvas: Canvas, area: Rect, scene: Scene, agent: Agent) -> Rect:
    area = draw_name(canvas, area, agent.name, scene.describe(agent), scene.portrait(agent))
    return draw_gauges(canvas, area, scene.gauges(agent)[:_MOST_GAUGES])
