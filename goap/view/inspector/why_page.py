"""What the agent is doing and why, in sentences, with a button for the details."""

from goap.agents import Agent, Snapshot
from goap.analysis.reasons.narrator import Narrator, Reasons
from goap.errors import GoapError
from goap.model import Point
from goap.view.inspector.rows import Sheet, draw_list
from goap.view.inspector.state import InspectorState
from goap.view.inspector.why_details import write_details
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect

_BUTTON = 22
_MOST_SENTENCES = 40  # under one heading


def draw_why_page(
    canvas: Canvas, state: InspectorState, area: Rect, agent: Agent, snapshot: Snapshot
) -> None:
    sheet = Sheet(canvas, area.width)
    if state.shows_details:
        write_details(sheet, state, agent, snapshot)
    else:
        try:
            _write_reasons(sheet, Narrator(agent, snapshot).reasons())
        except GoapError as error:  # faulty wording must not stop a run that it cannot change
            sheet.paragraph(str(error), theme.BAD)
    name = "details" if state.shows_details else "reasons"
    draw_list(canvas, state, name, area._replace(height=area.height - _BUTTON - 4), sheet.rows)
    _draw_button(canvas, state, area.below(area.bottom - _BUTTON))


def _write_reasons(sheet: Sheet, reasons: Reasons) -> None:
    sheet.heading("NOW")
    sheet.paragraph(reasons.now, theme.ACCENT, bold=True)
    for sentence in filter(None, (reasons.goal, reasons.next, reasons.change)):
        sheet.gap()
        sheet.paragraph(sentence)
    stuck = [sentence for sentence in reasons.stuck if sentence != reasons.now]
    for title, sentences, colour in (
        ("STUCK", stuck, theme.BAD),
        ("OTHER GOALS", reasons.others, theme.MUTED),
    ):
        if sentences:
            sheet.gap()
            sheet.heading(title)
        for sentence in sentences[:_MOST_SENTENCES]:
            sheet.paragraph(sentence, colour)
            sheet.gap()
        if len(sentences) > _MOST_SENTENCES:
            sheet.paragraph(f"And {len(sentences) - _MOST_SENTENCES:,} more.", theme.FAINT)


def _draw_button(canvas: Canvas, state: InspectorState, area: Rect) -> None:
    def switch(_: Point) -> None:
        state.shows_details = not state.shows_details

    title = "Hide details" if state.shows_details else "Show details"
    button = Rect.around(area.centre, 110, area.height - 2)
    canvas.box(button, theme.CARD, radius=10)
    canvas.text(title, *button.centre, 12, theme.MUTED, align="centre")
    state.on_click(canvas.to_pixels(button), switch)
