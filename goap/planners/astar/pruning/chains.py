"""A plan that is one short chain of steps needs no search, and so no compiling. Ours; no paper.

Some step of every plan is the first to meet the goal's condition. If one of its preconditions does
not hold at the start, an earlier step is the first to meet that, and so on. So every plan contains
one of a few chains. If a chain works by itself, more steps can make it cheaper only by shortening a
walk, which is a detour, or by changing a fact that its functions read.

In a crowd each agent has targets of its own, so what was compiled would seldom be used again.
"""

import math
from functools import partial
from operator import itemgetter
from typing import TypeAlias

from goap.model import Action, Goal, Problem, Step
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign
from goap.model.places import AT
from goap.model.values import tidy
from goap.planners.astar.replay import replayed
from goap.planners.astar.walks import measured
from goap.planners.pausing import Pausable, Tally

MOST_LINKS = 16
"""The steps that may be put before others, in all chains together. With more it is a job for the
search. A plain choice."""

Chain: TypeAlias = tuple[Action, ...]


def may_be_chain(goal: Goal, problem: Problem) -> bool:
    """False if an earlier step could shorten a walk, or the goal asks for more than one thing."""
    if problem.detours or problem.doors is not None or len(goal.conditions) != 1:
        return False
    return not goal.or_else or all(len(each) == 1 for each in goal.or_else)


def cheapest_chain(goal: Goal, problem: Problem) -> Pausable[list[Step] | None]:
    """The cheapest plan for a goal that `may_be_chain`, if the chains prove which that is."""
    chains = yield from _chains(goal, problem)
    lookup = problem.bound_actions.lookup
    if not chains or lookup.moves_without_walking:
        return None
    ceiling = _least_cost_with_other_answers(chains, problem)
    ranked: list[tuple[float, Chain]] = [(0, chains[0])]
    if len(chains) > 1:
        floors = yield from measured(partial(_floor, problem), chains, problem)
        ranked = sorted(zip(floors, chains, strict=True), key=itemgetter(0))
    best, lowest = None, math.inf
    for floor, chain in ranked:
        if floor >= lowest or floor > ceiling:
            break
        steps = yield from replayed(chain, problem, mind_needs=True, goal=goal)
        if steps is None:
            return None  # with more steps it might work, and be the cheapest
        if (cost := sum([step.cost for step in steps])) < lowest:
            best, lowest = steps, cost
    return best if lowest <= ceiling else None


def _chains(goal: Goal, problem: Problem) -> Pausable[list[Chain] | None]:
    """Those of which every plan contains one. None if they are too many, or cannot be told."""
    state, links, tally = problem.state, 0, Tally()
    chains: list[Chain] = []
    pending: list[tuple[str, Condition, Chain]] = [
        (fact, each[fact], ()) for each in goal.alternatives for fact in each
    ]
    for fact, condition, later in pending:
        achievers = _achievers(fact, condition, problem)
        if achievers is None or (later and (links := links + len(achievers)) > MOST_LINKS):
            return None
        for action in achievers:
            if later and any(action is each for each in later):
                continue  # it cannot be the first to bring about what it needs
            for needed, precondition in action.pre.items():
                if not precondition.holds(state[needed]):
                    pending.append((needed, precondition, (action, *later)))
                    break
            else:
                chains.append((action, *later))
        if tally.add(2 + 2 * len(achievers)):
            yield tally.take()
    return chains


def _achievers(fact: str, condition: Condition, problem: Problem) -> list[Action] | None:
    """The actions that can meet a condition. None unless each does so for sure, in one use."""
    if problem.needs and any(need.fact == fact for need in problem.needs):
        return None  # time alone may meet it
    lookup, clamp = problem.bound_actions.lookup, problem.bounds.clamp
    achievers = []
    for number, effect in lookup.writers.get(fact, ()):
        if isinstance(effect, Assign):
            if condition.holds(clamp(fact, effect.value)):
                achievers.append(lookup.actions[number])
        elif not isinstance(effect, Add):
            return None
        elif condition.helped_by(effect.amount):
            if not condition.holds(clamp(fact, tidy(problem.state[fact] + effect.amount))):
                return None
            achievers.append(lookup.actions[number])
    return achievers


def _least_cost(chain: Chain) -> float:
    return sum([action.least_cost for action in chain])


def _floor(problem: Problem, chain: Chain) -> float:
    """A longer chain may need more steps, which may shorten its walks. So those are left out."""
    if len(chain) > 1:
        return _least_cost(chain)
    return chain[0].least_cost + problem.walk_time(problem.state[AT], chain[0], at_least=True)


def _least_cost_with_other_answers(chains: list[Chain], problem: Problem) -> float:
    """A floor for the plans in which a chain's costs or checks see other facts than in it alone."""
    asking = list(filter(_has_cost_or_check_in_code, chains))
    if not asking:
        return math.inf
    least, reads = min(map(_least_cost, asking)), set[str]()
    for chain in asking:
        for action in chain:
            if (facts := action.function_reads) is None:
                return least
            reads |= facts
    if any(need.fact in reads for need in problem.needs):
        return least
    lookup = problem.bound_actions.lookup
    changing = [lookup.actions[n] for fact in reads for n, _ in lookup.writers.get(fact, ())]
    return least + min([action.least_cost for action in changing], default=math.inf)


def _has_cost_or_check_in_code(chain: Chain) -> bool:
    for action in chain:
        if action.when is not None or callable(action.cost):
            return True
    return False
