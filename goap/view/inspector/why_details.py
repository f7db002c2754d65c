"""The Why page in the names and figures of the code, with a deeper look at goals with no plan."""

from functools import partial
from itertools import dropwhile, takewhile

from goap.agents import Agent, Snapshot
from goap.analysis.obstacles import circumstances, obstacles
from goap.model.wording import listed
from goap.view.inspector.formatting import number, plain, value_text
from goap.view.inspector.rows import Sheet
from goap.view.inspector.state import InspectorState
from goap.view.render import theme

_MOST_ANALYSES = 4  # for one picture; the rest wait for the next
_MOST_EXPLAINED = 40  # goals under one heading


def write_details(sheet: Sheet, state: InspectorState, agent: Agent, snapshot: Snapshot) -> None:
    sheet.heading("LAST PLANNED BECAUSE")
    sheet.paragraph(snapshot.why or "It has not planned yet.")
    sheet.gap()
    sheet.heading("PURSUING")
    if snapshot.goal is None:
        sheet.paragraph("Nothing: it waits for something to change.", theme.MUTED)
    else:
        sheet.paragraph(plain(snapshot.goal), theme.ACCENT, bold=True)
        _write_rivals(sheet, agent, snapshot)
    sheet.gap()
    _write_blocked(sheet, state, agent, snapshot)
    _write_outranked(sheet, snapshot)
    _write_unwanted(sheet, agent, snapshot)
    if met := [plain(goal.name) for goal in snapshot.goals if goal.status == "met"]:
        sheet.heading("ALREADY MET", str(len(met)))
        sheet.paragraph(listed(met), theme.MUTED, size=12)


def _write_blocked(sheet: Sheet, state: InspectorState, agent: Agent, snapshot: Snapshot) -> None:
    blocked = [goal for goal in snapshot.goals if goal.status == "no plan"]
    sheet.heading("GOALS WITH NO PLAN", str(len(blocked) or "none"))
    known = state.keep("blocked", None, set[str])
    for name in known - {goal.name for goal in blocked}:
        state.forget(("why", name))
    known.clear()
    analyses = 0
    for goal in blocked:
        known.add(goal.name)
        sheet.paragraph(f"{plain(goal.name)} ({number(goal.priority or 0)})", theme.BAD, bold=True)
        topic, key = ("why", goal.name), circumstances(agent, goal.name)
        analyses += not state.knows(topic, key)
        sentences: tuple[str, ...] = ("Working it out…",)
        if analyses <= _MOST_ANALYSES or state.knows(topic, key):
            sentences = state.keep(topic, key, partial(obstacles, agent, goal.name))
        for sentence in sentences:
            sheet.paragraph(sentence, size=12)
            sheet.gap(4)
        sheet.gap()


def _write_outranked(sheet: Sheet, snapshot: Snapshot) -> None:
    below = list(dropwhile(lambda goal: goal.status != "active", snapshot.goals))
    if waiting := [goal for goal in below if goal.status == "waiting"]:
        sheet.heading("RANKED LOWER", f"against {number(below[0].priority or 0)}")
        for goal in waiting[:_MOST_EXPLAINED]:
            sheet.pair(plain(goal.name), number(goal.priority or 0))
        _write_rest(sheet, len(waiting))


def _write_unwanted(sheet: Sheet, agent: Agent, snapshot: Snapshot) -> None:
    unwanted = [goal.name for goal in snapshot.goals if goal.status == "not wanted"]
    if unwanted:
        sheet.heading("NOT WANTED", "when= is false, given")
    for name in unwanted[:_MOST_EXPLAINED]:
        sheet.paragraph(plain(name), bold=True)
        facts = agent.introspect().facts_behind_when(name)
        for fact, value in facts.items():
            sheet.pair(fact, value_text(value))
        if not facts:
            sheet.paragraph("Its check reads no facts.", theme.MUTED, size=12)
        sheet.gap(4)
    _write_rest(sheet, len(unwanted))


def _write_rest(sheet: Sheet, goals: int) -> None:
    if goals > _MOST_EXPLAINED:
        sheet.paragraph(f"and {goals - _MOST_EXPLAINED:,} more", theme.FAINT, size=12)


def _write_rivals(sheet: Sheet, agent: Agent, snapshot: Snapshot) -> None:
    """Goals that rank above the pursued one, other than those with no plan."""
    above = takewhile(lambda goal: goal.status != "active", snapshot.goals)
    if rivals := [plain(goal.name) for goal in above if goal.status == "waiting"]:
        sheet.paragraph(
            f"Ranked higher: {listed(rivals)}. To take over, a goal whose priority varies must"
            f" lead by {agent.margin:.0%}, and the running step must allow interruption.",
            theme.MUTED,
            size=12,
        )
