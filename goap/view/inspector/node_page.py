"""Beside the graph: what one action needs and does, or what a goal asks for."""

from collections.abc import Mapping

from goap.agents import Agent, Snapshot
from goap.analysis.outline import Node, Outline
from goap.model import Action, Goal
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Effect
from goap.model.places import AT
from goap.model.wording import listed, phrase
from goap.view.inspector.formatting import number, plain, value_text
from goap.view.inspector.graph_page import steps_of
from goap.view.inspector.rows import Sheet
from goap.view.render import theme

_MOST_ALTERNATIVES = 40


def write_node_page(
    sheet: Sheet, agent: Agent, snapshot: Snapshot, graph: Outline, node: Node | None
) -> None:
    if node is not None and node.kind == "goal":
        for goal in snapshot.goals:
            if goal.name in node.names:
                sheet.heading("GOAL", goal.status)
                sheet.paragraph(plain(goal.name), bold=True)
                sheet.gap(4)
                _write_alternatives(sheet, agent, agent.goals[goal.name])
    elif node is not None and (aimed := graph.actions[node.names[0]]):
        steps = steps_of(node, snapshot)
        ahead = [index for index in steps if index >= snapshot.done] or steps
        action = snapshot.steps[ahead[0]].action if ahead else aimed[0]
        sheet.heading("ACTION", f"step {ahead[0] + 1}" if ahead else "not in the plan")
        _write_action(sheet, agent, action)
    sheet.gap(12)
    hint = "An arrow leads from an action to what it makes possible. Click a box to read it here."
    sheet.paragraph(hint, theme.FAINT, size=11)


def _write_alternatives(sheet: Sheet, agent: Agent, goal: Goal) -> None:
    _write_conditions(sheet, agent, goal.conditions)
    for conditions in goal.or_else[:_MOST_ALTERNATIVES]:
        sheet.paragraph("or", theme.MUTED, size=12)
        _write_conditions(sheet, agent, conditions)
    if (more := len(goal.or_else) - _MOST_ALTERNATIVES) > 0:
        sheet.paragraph(f"or {more:,} more", theme.FAINT, size=12)


def _write_action(sheet: Sheet, agent: Agent, action: Action) -> None:
    sheet.paragraph(plain(action.name), bold=True)
    sheet.gap(4)
    tag = agent.actions[action.name].target
    if tag is not None:
        places = [each.place for each in agent.actions.binding.actions if each.name == action.name]
        sheet.pair("shown for", "any " + tag if action.place is None else action.place.name)
        sheet.pair("open targets", listed(map(value_text, places)) or "none")
    if tag is None or action.place is not None:
        cost = "varies" if callable(action.cost) else number(action.cost)
        sheet.pair("cost", cost + " + walk" * (tag is not None))
    sheet.heading("NEEDS", "" if action.pre or action.when else "nothing")
    _write_conditions(sheet, agent, action.pre)
    if action.when is not None:
        sheet.pair("its when= check", "")
    sheet.heading("EFFECTS")
    for fact, effect in action.effects.items():
        if fact != AT:
            sheet.pair(fact, _effect_text(effect))


def _write_conditions(sheet: Sheet, agent: Agent, conditions: Mapping[str, Condition]) -> None:
    for fact, test in conditions.items():
        met = test.holds(agent.introspect().state[fact])
        sheet.pair(phrase(fact, test), "met" if met else "unmet", theme.GOOD if met else theme.BAD)


def _effect_text(effect: Effect) -> str:
    if isinstance(effect, Assign):
        return f"→ {value_text(effect.value)}"
    return f"{effect.amount:+g}" if isinstance(effect, Add) else "computed"
