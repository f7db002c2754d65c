"""Why a live agent found no plan for a goal. Asking never changes the run.

The analysis works on the actions that the planner was last given. Where they fall short, it
looks among those that were kept from the planner: the tool that another holds, say.
"""

from __future__ import annotations

from collections.abc import Hashable

import attrs

from goap.agents import Agent
from goap.agents.deciding.withheld_tasks import WithheldTasks
from goap.analysis.causes import Cause, CauseKind
from goap.analysis.explanation import explain
from goap.errors import GoapError
from goap.model import Goal, Problem, Reason
from goap.model.wording import phrase

WORK = 6_000
"""In tries of an action: little enough to be done between two frames."""
_UNSUPPLIED = (CauseKind.NEVER_SET, CauseKind.QUANTITY)


def obstacles(agent: Agent, goal: str) -> tuple[str, ...]:
    """Sentences on why `goal`, which the agent's snapshot shows to have no plan, has none."""
    ground = _ground(agent, goal).settled(0)
    failure = attrs.evolve(agent.introspect().failure(goal), goal=ground, failures=())
    try:
        if lack := _withheld(agent).of_goal(agent.goals[goal]):
            return (f"Nothing can meet {goal}: {lack}.",)
        causes = explain(_problem(agent, ground), failure, work=WORK).causes
    except GoapError as error:
        return (f"The cause could not be worked out: {error}",)
    if failure.reason is Reason.UNREACHABLE and any(
        cause.kind is CauseKind.PLAN_EXISTS for cause in causes
    ):
        return ("There was no way when it last planned, but one has opened since.",)
    # How the search ended matters little once the goal is proved to be out of reach.
    telling = [cause for cause in causes if cause.proved] or causes
    withheld = _withheld(agent)
    return tuple(dict.fromkeys(_retold(withheld, cause) for cause in telling))


def circumstances(agent: Agent, goal: str) -> Hashable:
    """A value that stays the same for as long as the obstacles to `goal` do. It is cheap."""
    actions, view = agent.actions, agent.introspect()
    state = view.state
    wanted = _ground(agent, goal).alternatives
    tables = [*wanted, *(action.pre for action in actions.binding.actions)]
    holders = agent.world.reservations.holders
    return (
        wanted,
        tuple(actions.binding.chosen),
        view.failure(goal).reason,
        tuple(actions.binding.actions),
        frozenset(agent.actions.cooldowns),
        tuple(
            (target, holders(target))
            for held in agent.actions.binding.denied.values()
            for target in held
        ),
        tuple(test.holds(state[fact]) for table in tables for fact, test in table.items()),
    )


def _ground(agent: Agent, name: str) -> Goal:
    """A lifted goal as it was grounded for the search that failed."""
    goal = agent.goals[name]
    return (goal.template and agent.introspect().failure(name).goal) or goal


def _problem(agent: Agent, goal: Goal) -> Problem:
    problem = agent.introspect().last_problem([goal])
    # Unused facts serve to suggest a spelling, but entities' would slow the search down.
    others = {fact: value for fact, value in agent.world.facts.items() if "." not in fact}
    return attrs.evolve(problem, state={**others, **problem.state}, detours=True)


def _withheld(agent: Agent) -> WithheldTasks:
    view, reservations = agent.introspect(), agent.world.reservations
    return WithheldTasks(agent, agent.actions, reservations, view.bounds, view.state.stored)


def _retold(tasks: WithheldTasks, cause: Cause) -> str:
    if cause.kind not in _UNSUPPLIED or len(cause.conditions) != 1:
        return cause.text
    [(fact, test)] = cause.conditions.items()
    need = f"needs {phrase(fact, test)}"
    chain, found, _ = cause.text.rpartition(f"{need}; ")
    withheld = [f"{words}." for words in tasks.helping(fact, test)]
    return f"{chain}{need}. {' '.join(withheld)}" if found and withheld else cause.text
