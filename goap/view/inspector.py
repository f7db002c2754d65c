"""The selected agent's mind: what it wants, and how it means to get it."""

from __future__ import annotations

from collections.abc import Sequence

from goap.agents import Agent, GoalSnapshot, Snapshot
from goap.model import Step
from goap.view import theme
from goap.view.canvas import Canvas
from goap.view.layout import Rect
from goap.view.scene import Gauge, Scene

_ROW = 21
_STEP = 25
_HEADING = 28
_GAUGE = 30
_MOST_GAUGES = 4
_MOST_GOALS = 8
_PLAN_SHARE = 0.55  # of the height, kept for the plan so that the two lists do not jump about


def draw_inspector(canvas: Canvas, area: Rect, scene: Scene, agent: Agent) -> None:
    snapshot = agent.snapshot()
    top = _draw_name(canvas, area, scene, agent)
    top = _draw_gauges(canvas, area._replace(top=top), scene.gauges(agent)[:_MOST_GAUGES])
    height = area.bottom - top
    rows = max(2, min(_MOST_GOALS, int((height * (1 - _PLAN_SHARE) - _HEADING) // _ROW)))
    goals_height = _HEADING + min(rows, len(snapshot.goals)) * _ROW
    _draw_goals(canvas, Rect(area.left, top, area.width, goals_height), snapshot, rows)
    _draw_plan(
        canvas, Rect(area.left, top + goals_height, area.width, height - goals_height), snapshot
    )


def visible_steps(count: int, running: int, rows: int) -> range:
    """The steps to list in `rows` rows: the running one, one before it, and what follows."""
    first = max(0, min(running - (rows > 2), count - rows))
    return range(first, min(count, first + rows))


def _draw_name(canvas: Canvas, area: Rect, scene: Scene, agent: Agent) -> float:
    left, portrait = area.left, scene.portrait(agent)
    if portrait is not None:
        frame = Rect(left, area.top, 40, 40)
        canvas.box(frame, theme.TEXT, radius=20)
        canvas.icon(portrait, frame)
        canvas.box(frame, theme.ACCENT, radius=20, outline=2)
        left += 50
    room = area.right - left
    canvas.text(agent.name, left, area.top + 11, 17, bold=True, room=room)
    canvas.text(scene.describe(agent), left, area.top + 31, 12, theme.MUTED, room=room)
    return area.top + 42


def _draw_gauges(canvas: Canvas, area: Rect, gauges: Sequence[Gauge]) -> float:
    """Two to a row. Returns the height at which they end."""
    width = (area.width - 16) / 2
    for index, gauge in enumerate(gauges):
        row, column = divmod(index, 2)
        bar = Rect(area.left + column * (width + 16), area.top + 23 + row * _GAUGE, width, 6)
        critical = gauge.limit is not None and gauge.level > gauge.limit
        level = f"critical {gauge.level:.0f}" if critical else f"{gauge.level:.0f}"
        colour, y = theme.BAD if critical else theme.TEXT, bar.top - 10
        used = canvas.text(level, bar.right, y, 12, colour, bold=True, align="right", room=width)
        canvas.text(gauge.title, bar.left, y, 12, theme.MUTED, room=width - used - 6)
        canvas.bar(bar, gauge.level / gauge.top, gauge.colour)
        if gauge.limit is not None and gauge.limit < gauge.top:
            x = bar.left + width * gauge.limit / gauge.top
            canvas.box(Rect(x - 1, bar.top - 2, 2, 10), theme.TEXT)
    return area.top + (len(gauges) + 1) // 2 * (_GAUGE + 2)


def _draw_heading(canvas: Canvas, area: Rect, title: str, note: str) -> None:
    y = area.top + 16
    used = canvas.text(title, area.left, y, 11, theme.MUTED, bold=True) + 8
    noted = canvas.text(note, area.right, y, 11, theme.FAINT, align="right", room=area.width - used)
    canvas.box(Rect(area.left + used, y, area.width - used - noted - 8, 1), theme.RULE)


def _draw_goals(canvas: Canvas, area: Rect, snapshot: Snapshot, rows: int) -> None:
    goals = list(snapshot.goals[:rows])
    active = next((goal for goal in snapshot.goals if goal.status == "active"), None)
    if active is not None and active not in goals:
        goals[-1] = active
    cut = f"{len(goals)} of {len(snapshot.goals)}, " if len(goals) < len(snapshot.goals) else ""
    _draw_heading(canvas, area, "GOALS", f"{cut}by priority")
    highest = max((goal.priority or 0 for goal in goals), default=0)
    for index, goal in enumerate(goals):
        row = Rect(area.left, area.top + _HEADING + index * _ROW, area.width, _ROW)
        _draw_goal(canvas, row, goal, highest)


def _draw_goal(canvas: Canvas, row: Rect, goal: GoalSnapshot, highest: float) -> None:
    y, active = row.centre[1], goal.status == "active"
    colour = theme.ACCENT if active else theme.FAINT if goal.priority is None else theme.TEXT
    if active:
        canvas.text("►", row.left + 3, y, 11, colour)
    canvas.text(_plain(goal.name), row.left + 22, y, 13, colour, bold=active, room=row.width - 136)
    if goal.priority is None:
        canvas.text(goal.status, row.right, y, 12, theme.FAINT, align="right")
        return
    canvas.text(_number(goal.priority), row.right, y, 12, colour, align="right", room=40)
    bar = Rect(row.right - 108, y - 3, 66, 6)
    if goal.status == "no plan":
        canvas.text("no plan", bar.left, y, 12, theme.BAD)
    else:
        share = goal.priority / highest if highest > 0 else 0
        canvas.bar(bar, share, theme.ACCENT if active else theme.FAINT)


def _draw_plan(canvas: Canvas, area: Rect, snapshot: Snapshot) -> None:
    steps, top = snapshot.steps, area.top + _HEADING
    if not steps:
        _draw_heading(canvas, area, "PLAN", "none")
        canvas.text("Waiting for something to change", area.left + 22, top + 12, 13, theme.FAINT)
        return
    rows = max(1, int((area.height - _HEADING - _ROW) // _STEP))
    shown = visible_steps(len(steps), snapshot.done, rows)
    cut = f"steps {shown[0] + 1}–{shown[-1] + 1} of {len(steps)}, " if rows < len(steps) else ""
    _draw_heading(canvas, area, "PLAN", f"{cut}cost {_number(sum(step.cost for step in steps))}")
    for index in shown:
        _draw_step(canvas, Rect(area.left, top, area.width, _STEP), snapshot, index)
        top += _STEP
    why = f"Planned because: {_plain(snapshot.why)}"
    canvas.text(why, area.left, top + 13, 11, theme.MUTED, room=area.width)


def _draw_step(canvas: Canvas, row: Rect, snapshot: Snapshot, index: int) -> None:
    step, y = snapshot.steps[index], row.centre[1]
    running, done = index == snapshot.done, index < snapshot.done
    colour = theme.ACCENT if running else theme.FAINT if done else theme.TEXT
    right = row.right - 42
    if running:
        card = Rect(row.left - 6, row.top + 1, row.width + 12, row.height - 2)
        canvas.box(card, theme.mix(theme.PANEL, theme.ACCENT, 0.16), radius=6)
        if snapshot.phase == "acting":
            canvas.bar(Rect(right - 44, y - 3, 44, 6), snapshot.progress, theme.ACCENT)
        else:
            canvas.text(snapshot.phase, right, y, 11, theme.MUTED, align="right")
        right -= 50
    if done:
        canvas.line((row.left + 3, y), (row.left + 7, y + 4), theme.GOOD, 2)
        canvas.line((row.left + 6, y + 4), (row.left + 13, y - 4), theme.GOOD, 2)
    else:
        canvas.text(str(index + 1), row.left + 8, y, 11, colour, bold=True, align="centre", room=26)
    left = row.left + 22
    left += canvas.text(_plain(step.name), left, y, 13, colour, bold=running, room=right - left) + 5
    if right - left > 30:
        dim = theme.FAINT if done else theme.MUTED
        canvas.text(_target_name(step), left, y, 12, dim, room=right - left)
    canvas.text(_number(step.cost), row.right, y, 12, colour, align="right", room=40)


def _target_name(step: Step) -> str:
    return "" if step.target is None else _plain(str(getattr(step.target, "name", step.target)))


def _plain(name: str) -> str:
    return name.replace("_", " ")


def _number(value: float) -> str:
    if 0 < abs(value) < 1:
        return f"{value:.2f}"
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.1f}"
