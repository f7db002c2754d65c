"""Beside the graph: what one action needs and does, or what a goal asks for."""

from collections.abc import Mapping

from goap.agents import Agent, Snapshot
from goap.agents.actions.own_settings import chance_of
from goap.analysis.outline import Node, Outline, pursued_goal
from goap.model import Action, Goal
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Add, Assign, Computed, Conditional, Copy, Effect
from goap.model.parameters import parameters_in
from goap.model.places import AT
from goap.model.wording import listed, phrase, phrases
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
                _write_goal(sheet, agent, agent.goals[goal.name])
    elif node is not None and (aimed := graph.actions[node.names[0]]):
        steps = steps_of(node, snapshot)
        ahead = [index for index in steps if index >= snapshot.done] or steps
        action = snapshot.steps[ahead[0]].action if ahead else aimed[0]
        sheet.heading("ACTION", f"step {ahead[0] + 1}" if ahead else "not in the plan")
        _write_action(sheet, agent, action)
    sheet.gap(12)
    hint = "An arrow leads from an action to what it makes possible. Click a box to read it here."
    sheet.paragraph(hint, theme.FAINT, size=11)


def _write_goal(sheet: Sheet, agent: Agent, goal: Goal) -> None:
    for words, params in (("for any", goal.for_any), ("for all", goal.for_all)):
        for name, tag in params.items():
            sheet.pair(f"{{{name}}}", f"{words} {tag}")
    _write_alternatives(sheet, agent, goal)
    if goal.template and (ground := pursued_goal(agent)) and ground.name == goal.name:
        sheet.heading("IN THIS PLAN")
        _write_alternatives(sheet, agent, ground)


def _write_alternatives(sheet: Sheet, agent: Agent, goal: Goal) -> None:
    is_lifted = goal.template is not None
    _write_conditions(sheet, agent, goal.conditions, is_lifted)
    for conditions in goal.or_else[:_MOST_ALTERNATIVES]:
        sheet.paragraph("or", theme.MUTED, size=12)
        _write_conditions(sheet, agent, conditions, is_lifted)
    if (more := len(goal.or_else) - _MOST_ALTERNATIVES) > 0:
        sheet.paragraph(f"or {more:,} more", theme.FAINT, size=12)


def _write_action(sheet: Sheet, agent: Agent, action: Action) -> None:
    sheet.paragraph(plain(action.name), bold=True)
    sheet.gap(4)
    tasks, binding = agent.actions, agent.actions.binding
    task = binding.offered.get((action.name, value_text(action.place))) or next(
        each for each in tasks.usable() if each.name == action.name
    )
    group = tasks.targets.group_of(task)
    if group is not None:
        places = [value_text(each.place) for each in binding.actions if each.name == action.name]
        anyone = f"any {group}" if isinstance(group, str) else "any that offers it"
        sheet.pair("shown for", anyone if action.place is None else action.place.name)
        title = "offered by" if group is task else "open targets"
        nothing = "none that this plan could use" if binding.is_partial else "none"
        sheet.pair(title, listed(dict.fromkeys(places)) or nothing)
    for name, bound in action.params.items():
        sheet.pair(name, f"any {bound}" if action.template else bound.name)
    if callable(chance := chance_of(task)) or chance != 1:
        sheet.pair("chance", "varies" if callable(chance) else f"{chance:.0%}")
    if group is None or action.place is not None:
        cost = "varies" if callable(action.cost) else number(action.cost)
        sheet.pair(
            "cost" if chance == 1 else "cost / chance", cost + " + walk" * (group is not None)
        )
    sheet.heading("NEEDS", "" if action.pre or action.when else "nothing")
    _write_conditions(sheet, agent, action.pre, action.template is not None)
    if action.when is not None:
        sheet.pair("its when= check", "")
    sheet.heading("EFFECTS")
    for fact, effect in action.effects.items():
        if fact != AT:
            sheet.pair(fact, _effect_text(effect))


def _write_conditions(
    sheet: Sheet, agent: Agent, conditions: Mapping[str, Condition], is_lifted: bool
) -> None:
    for fact, test in conditions.items():
        if is_lifted and (isinstance(test, SameAs) or any(parameters_in(fact, test))):
            sheet.pair(phrase(fact, test), "")
            continue
        met = test.holds(agent.introspect().state[fact])
        sheet.pair(phrase(fact, test), "met" if met else "unmet", theme.GOOD if met else theme.BAD)


def _effect_text(effect: Effect) -> str:
    if isinstance(effect, Conditional):
        return ", else ".join(
            _effect_text(outcome) + f" if {phrases(conditions)}" * bool(conditions)
            for conditions, outcome in effect.cases
        )
    if isinstance(effect, Assign):
        return f"→ {value_text(effect.value)}"
    if isinstance(effect, Computed) and isinstance(effect.function, Copy):
        return f"→ {effect.function.fact}"
    return f"{effect.amount:+g}" if isinstance(effect, Add) else "computed"
