"""Why a live agent found no plan for a goal. Asking never changes the run.

The analysis works on the actions that the planner was last given. Where they fall short, it
looks among those that were kept from the planner: the tool that another holds, say.
"""

from __future__ import annotations

from collections.abc import Hashable

import attrs

from goap.agents import Agent
from goap.agents.deciding.withheld_tasks import WithheldTasks
from goap.agents.movement.door_walks import doors_for
from goap.analysis.causes import Cause, CauseKind
from goap.analysis.explanation import explain
from goap.errors import GoapError
from goap.model import Problem, Reason
from goap.model.wording import phrase

WORK = 6_000
"""In tries of an action: little enough to be done between two frames."""
_UNSUPPLIED = (CauseKind.NEVER_SET, CauseKind.QUANTITY)


def obstacles(agent: Agent, goal: str) -> tuple[str, ...]:
    """Sentences on why `goal`, which the agent's snapshot shows to have no plan, has none."""
    failure = agent.introspect().failure(goal)
    failure = attrs.evolve(failure, goal=agent.goals[goal].settled(0), failures=())
    try:
        causes = explain(_problem(agent, goal), failure, work=WORK).causes
    except GoapError as error:
        return (f"The cause could not be worked out: {error}",)
    if failure.reason is Reason.UNREACHABLE and any(
        cause.kind is CauseKind.PLAN_EXISTS for cause in causes
    ):
        return ("There was no way when it last planned, but one has opened since.",)
    # How the search ended matters little once the goal is proved to be out of reach.
    telling = [cause for cause in causes if cause.proved] or causes
    return tuple(dict.fromkeys(_retold(agent, cause) for cause in telling))


def circumstances(agent: Agent, goal: str) -> Hashable:
    """A value that stays the same for as long as the obstacles to `goal` do. It is cheap."""
    actions, view = agent.actions, agent.introspect()
    state = view.state
    tables = [*agent.goals[goal].alternatives, *(action.pre for action in actions.binding.actions)]
    holders = agent.world.reservations.holders
    return (
        agent.goals[goal].alternatives,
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


def _problem(agent: Agent, goal: str) -> Problem:
    return Problem(
        {**agent.world.facts, **agent.facts},
        agent.goals[goal].settled(0),
        agent.actions.binding.actions,
        needs=agent.needs,
        bounds=agent.introspect().bounds,
        position=agent.position,
        speed=agent.speed,
        distance=agent.navigator.distance,
        doors=doors_for(agent.navigator, agent.speed),
    )


def _retold(agent: Agent, cause: Cause) -> str:
    if cause.kind not in _UNSUPPLIED or len(cause.conditions) != 1:
        return cause.text
    [(fact, test)] = cause.conditions.items()
    need = f"needs {phrase(fact, test)}"
    chain, found, _ = cause.text.rpartition(f"{need}; ")
    tasks = WithheldTasks(agent, agent.actions, agent.world.reservations, agent.introspect().bounds)
    withheld = [f"{words}." for words in tasks.helping(fact, test)]
    return f"{chain}{need}. {' '.join(withheld)}" if found and withheld else cause.text
