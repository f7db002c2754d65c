"""Hard searches in a domain that counts nothing."""

from __future__ import annotations

from goap.planners.astar.compiled import Compiled
from goap.planners.astar.propositional.cuts import Cuts
from goap.planners.astar.propositional.guided import cut_search
from goap.planners.astar.propositional.race import Runner, race
from goap.planners.astar.propositional.relaxation import Relaxation
from goap.planners.astar.search import Searching
from goap.planners.astar.space import Space


def press_on(search: Searching, space: Space, compiled: Compiled, weight: float) -> Searching:
    """Race `search` against one that looks at far fewer states, but pays far more for each."""
    if space.domain.lower_is_better:
        return search  # states with needs never recur, and only `search` drops the outdone
    if not compiled.affords_tables:
        return search
    operators = len(space.domain.operators)
    space.set_aside(operators * (operators // 2 + 3 * space.domain.width) // 7)
    cuts = Cuts(space.domain, compiled.table(Relaxation), space.start)
    informed = cut_search(space, compiled, cuts, weight)
    per_pass = 2 + space.domain.width / 100 + operators / 400
    return race(
        Runner(informed, lambda expanded, stored: _work(expanded, stored) + per_pass * cuts.passes),
        Runner(search, _work),
    )


def _work(expanded: int, stored: int) -> float:
    return 6 * expanded + 2 * stored
