"""The first page: what the agent is doing, its goals, and the steps of its plan."""

from goap.agents import Agent, Snapshot
from goap.agents.snapshot import GoalSnapshot
from goap.analysis.reasons.narrator import Narrator
from goap.errors import GoapError
from goap.model import Point
from goap.view.inspector.formatting import number, plain, value_text
from goap.view.inspector.rows import (
    HEADING,
    LINE,
    Row,
    Sheet,
    draw_heading,
    draw_list,
    draw_tick,
    height_of,
)
from goap.view.inspector.state import InspectorState
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect

_INDENT = 22
_MOST_LINES = 4  # of a name, and fewer if its row would not fit the list whole
_GOALS_SHARE = 0.42  # of the height at most, so that the plan does not jump about
_HEADLINE_SHARE = 0.25  # of the height at most


def draw_plan_page(
    canvas: Canvas, state: InspectorState, area: Rect, agent: Agent, snapshot: Snapshot
) -> None:
    try:
        narrator = Narrator(agent, snapshot)
        now, change = narrator.now(), narrator.change()
    except GoapError as error:  # faulty wording must not stop a run that it cannot change
        now, change = str(error), ""
    area = _draw_headline(canvas, state, area, now)
    room = area.height - 2 * HEADING
    most = max(1, min(_MOST_LINES, int(room * _GOALS_SHARE - 5) // LINE))
    highest = max((goal.priority or 0 for goal in snapshot.goals), default=0)
    goals = [_goal_row(canvas, state, area.width, goal, highest, most) for goal in snapshot.goals]
    height = min(height_of(goals), room * _GOALS_SHARE)
    active = next((i for i, goal in enumerate(snapshot.goals) if goal.status == "active"), 0)
    place = Rect(area.left, area.top + HEADING, area.width, height)
    if height_of(goals[: active + 1]) <= height:
        active = 0  # those above it are of interest too
    shown = draw_list(canvas, state, "goals", place, goals, active)
    draw_heading(canvas, "GOALS", f"{_part(shown, len(goals))}by priority", area)

    sheet, steps = Sheet(canvas, area.width), snapshot.steps
    most = max(1, int(room - height - 8) // LINE)
    sheet.rows += [_step_row(canvas, area.width, snapshot, i, most) for i in range(len(steps))]
    if not steps:
        sheet.paragraph("Waiting for something to change", theme.FAINT)
    if change:
        sheet.gap(4)
        sheet.paragraph(change, theme.MUTED, size=11)
    below = Rect(area.left, place.bottom + HEADING, area.width, room - height)
    shown = draw_list(canvas, state, "plan", below, sheet.rows, snapshot.done)
    cost = f"{_part(shown, len(steps))}cost {number(sum(step.cost for step in steps))}"
    draw_heading(canvas, "PLAN", cost if steps else "none", area._replace(top=place.bottom))


def _draw_headline(canvas: Canvas, state: InspectorState, area: Rect, text: str) -> Rect:
    """At least two lines high, so that the lists seldom move. Returns what is left of `area`."""

    def ask_why(_: Point) -> None:
        state.page = "Why"

    most = max(2, int(area.height * _HEADLINE_SHARE) // LINE)
    words = canvas.paragraph(text, 13, area.width - 9, most=most, pitch=LINE)
    card = Rect(area.left - 6, area.top + 2, area.width + 11, max(words.height, 2 * LINE) + 10)
    canvas.box(card, theme.CARD, radius=6)
    canvas.write(words, area.left + 4, card.centre[1] - words.overhang / 2)
    state.on_click(canvas.to_pixels(card), ask_why)
    return area.below(card.bottom)


def _part(shown: range, count: int) -> str:
    shown = range(shown.start, min(shown.stop, count))
    if len(shown) in (0, count):
        return ""
    return f"{shown.start + 1}{f'–{shown.stop}' * (len(shown) > 1)} of {count}, "


def _goal_row(
    canvas: Canvas,
    state: InspectorState,
    width: float,
    goal: GoalSnapshot,
    highest: float,
    most: int,
) -> Row:
    active = goal.status == "active"
    colour = theme.ACCENT if active else theme.FAINT if goal.priority is None else theme.TEXT
    name = canvas.paragraph(plain(goal.name), 13, width - 132, bold=active, most=most, pitch=LINE)

    def ask_why(_: Point) -> None:
        state.page = "Why"

    def draw(row: Rect) -> None:
        y = row.top + 10.5
        if active:
            canvas.text("►", row.left + 3, y, 11, colour)
        canvas.write(name, row.left + _INDENT, y, colour)
        if goal.priority is None:
            canvas.text(goal.status, row.right, y, 12, theme.FAINT, align="right")
            state.on_click(canvas.to_pixels(row), ask_why)
            return
        canvas.text(number(goal.priority), row.right, y, 12, colour, align="right", room=44)
        bar = Rect(row.right - 104, y - 3, 58, 6)
        if goal.status == "no plan":
            canvas.text("no plan", bar.left, y, 12, theme.BAD)
            state.on_click(canvas.to_pixels(row), ask_why)
        else:
            share = goal.priority / highest if highest > 0 else 0
            canvas.bar(bar, share, theme.ACCENT if active else theme.FAINT)

    return Row(5 + LINE + name.overhang, draw)


def _step_row(canvas: Canvas, width: float, snapshot: Snapshot, index: int, most: int) -> Row:
    step = snapshot.steps[index]
    running, done = index == snapshot.done, index < snapshot.done
    colour = theme.ACCENT if running else theme.FAINT if done else theme.TEXT
    room = width - _INDENT - (94 if running else 48)
    bound = [f"{name}={value_text(entity)}" for name, entity in step.params.items()]
    target = plain(", ".join(bound if step.target is None else [value_text(step.target), *bound]))
    lines = max(1, min(_MOST_LINES, most - bool(target)))
    name = canvas.paragraph(plain(step.name), 13, room, bold=running, most=lines, pitch=LINE)
    used = canvas.measure("".join(name.lines[-1:]), 13, bold=running) + 5
    lines = min(_MOST_LINES, most - len(name.lines))
    beside = used + canvas.measure(target, 12) <= room or not lines
    under = canvas.paragraph("" if beside else target, 12, width - _INDENT, most=lines, pitch=LINE)

    def draw(row: Rect) -> None:
        left, y, right = row.left + _INDENT, row.top + 12, row.right - 44
        if running:
            card = Rect(row.left - 6, row.top + 1, row.width + 11, row.height - 2)
            canvas.box(card, theme.mix(theme.PANEL, theme.ACCENT, 0.16), radius=6)
            if snapshot.phase == "acting":
                canvas.bar(Rect(right - 44, y - 3, 44, 6), snapshot.progress, theme.ACCENT)
            else:
                canvas.text(snapshot.phase, right, y, 11, theme.MUTED, align="right")
        if done:
            draw_tick(canvas, row.left + 8, y)
        else:
            place = str(index + 1)
            canvas.text(place, row.left + 8, y, 11, colour, bold=True, align="centre", room=26)
        canvas.text(number(step.cost), row.right, y, 12, colour, align="right", room=42)
        canvas.write(name, left, y, colour)
        y, dim = y + name.overhang, theme.FAINT if done else theme.MUTED
        if beside:
            canvas.text(target, left + used, y, 12, dim, room=room - used + 0.01)
        canvas.write(under, left, y + LINE, dim)

    return Row(8 + LINE + name.overhang + under.height, draw)
