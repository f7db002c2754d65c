"""What the agent carries, believes and remembers."""

from collections.abc import Mapping
from itertools import chain

from goap.agents import Agent, Estimate, Snapshot
from goap.analysis.outline import Outline
from goap.view.inspector.formatting import number, value_text
from goap.view.inspector.rows import Sheet
from goap.view.render import theme


def write_facts_page(sheet: Sheet, agent: Agent, snapshot: Snapshot, outline: Outline) -> None:
    _write_table(sheet, "INVENTORY", snapshot.inventory)
    _write_table(sheet, "OWN FACTS", snapshot.facts)
    if agent.memory:
        sheet.heading("MEMORY", str(sum(map(len, agent.memory.values())) or "none"))
    for tag, recollections in agent.memory.items():
        for thing in recollections:
            age = agent.world.time - thing.seen_at
            seen = "in sight" if thing.in_sight else f"{age:.0f} s ago"
            sheet.pair(f"{tag}: {thing.name}", seen, theme.GOOD if thing.in_sight else theme.TEXT)
    if snapshot.learned:
        sheet.heading("LEARNED", str(len(snapshot.learned)))
    for label in sorted(snapshot.learned, key=str.casefold):
        estimate = snapshot.learned[label]
        colour = theme.FAINT if estimate.changes_nothing else theme.TEXT
        sheet.pair(label, _lesson(estimate), colour)
    if shared := agent.world.facts:
        used = _facts_in_use(agent, outline)
        relevant = {fact: shared[fact] for fact in used if fact in shared}
        _write_table(sheet, "WORLD FACTS", relevant, f"the {len(relevant)} of {len(shared)} in use")


def _lesson(estimate: Estimate) -> str:
    worked = f"{estimate.tries - estimate.failures} of {estimate.tries} worked"
    extra = estimate.extra_cost
    return f"{worked}, cost {'+' * (extra > 0)}{number(extra)}" if extra else worked


def _write_table(sheet: Sheet, title: str, table: Mapping[str, object], note: str = "") -> None:
    sheet.heading(title, note or str(len(table) or "none"))
    for name in sorted(table, key=str.casefold):
        value = table[name]
        colour = theme.GOOD if value is True else theme.TEXT if value else theme.FAINT
        sheet.pair(name, value_text(value), colour)


def _facts_in_use(agent: Agent, outline: Outline) -> set[str]:
    """Those that the goals are ranked by, and that the agent's actions name."""
    read = agent.introspect().facts_that_rank_goals()
    used = read.union(*(goal.facts for goal in (*agent.goals, *agent.actions.binding.goals)))
    for action in chain.from_iterable(outline.actions.values()):
        used.update(action.pre, action.effects, action.reads or ())
    return used
