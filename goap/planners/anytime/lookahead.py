"""Taking as much of a relaxed plan as works, without a search, as in YAHSP (Vidal, 2004).

Ours also goes to the nearest target first, and backs up to relieve a need that is in the way.
"""

from collections.abc import Iterable

from goap.planners.anytime.relaxed_plan import Recipes, Use
from goap.planners.anytime.task import Node, SearchTask, Working
from goap.planners.astar.compile.bitsets import bit_positions

MAX_STEPS = 5_000  # before the search looks again; a plain choice
MAX_BACKUP = 40  # the steps that may be taken back to make time for a relief; a plain choice


class Lookahead:
    def __init__(self, task: SearchTask, recipes: Recipes, node: Node, uses: Iterable[Use]) -> None:
        self._task, self._recipes = task, recipes
        self.node = node
        self._pending = [[*use] for use in uses]  # each operator, and the times left
        self._trail: list[tuple[Node, list[int] | None]] = []  # where each step began, and its use
        self._seen = {node.state}
        self._is_forbidden = False

    def run(self) -> Working[Node]:
        """The node that it ends at."""
        task, furthest, stalls = self._task, 0, 0
        while (yield from self._advance()) is False and self._is_forbidden:
            done = sum(use is not None for _, use in self._trail)
            stalls = 0 if done > furthest else stalls + 1
            furthest = max(furthest, done)
            if stalls > 2 * len(task.needs) or not (yield from self._relieve()):
                break
        return self.node

    def _advance(self) -> Working[bool]:
        """Take steps while that is possible. False if some are left."""
        while self._pending and len(self._trail) < MAX_STEPS:
            yield None
            if self._task.walks.places:
                yield len(self._task.operators) / 3
            if not self._step():
                return False
            if self._task.is_goal(self.node):
                break
        return True

    def _step(self) -> bool:
        task, missing = self._task, ~self.node.state
        operators, first = task.operators, self._pending[0][0]
        self._is_forbidden = False
        if operators[first].pre & missing and self._enable(first):
            return True
        uses: Iterable[list[int]] = self._pending
        leading = next((index for index, _ in uses if not operators[index].pre & missing), None)
        if leading in task.walks.places:
            seconds = task.walks.seconds[task.walks.place_in(self.node.state)]
            uses = sorted(uses, key=lambda use: seconds[use[0]])
        for use in uses:
            if not operators[use[0]].pre & missing:
                if self._take(use[0], use):
                    return True
                if self._is_forbidden:
                    break
        return False

    def _enable(self, index: int) -> bool:
        """Take a step outside the relaxed plan, to restore a precondition that was undone."""
        task, state = self._task, self.node.state
        wanted = task.operators[index].pre
        lacking = (wanted & ~state).bit_length() - 1
        enablers = [
            each
            for each in bit_positions(task.relaxation.achievers[lacking])
            if not (other := task.operators[each]).pre & ~state
            and not wanted & ~(state & other.keep | other.gain)
        ]
        seconds = task.walks.seconds[task.walks.place_in(state)]
        enablers.sort(key=lambda each: task.operators[each].least_cost + seconds[each])
        return any(self._take(each, None) for each in enablers)

    def _take(self, index: int, use: list[int] | None) -> bool:
        after = self._task.child(self.node, index)
        if after is None:
            self._is_forbidden = bool(self._task.needs)
        if after is None or after.state in self._seen:
            return False
        self._record(after, use)
        return True

    def _record(self, after: Node, use: list[int] | None) -> None:
        self._trail.append((self.node, use))
        self._seen.add(after.state)
        self.node = after
        if use is not None:
            use[1] -= 1
            if not use[1]:
                self._pending.remove(use)

    def _relieve(self) -> Working[bool]:
        """Relieve the need that is nearest to critical, at the last moment when that works."""
        task = self._task
        row = task.space.row_of(self.node.state)
        rising = [
            (fact, need)
            for fact, need in task.needs
            if need.rate and not need.is_critical(row[fact.slot])
        ]
        if not rising:
            return False
        fact, need = min(rising, key=lambda n: (n[1].critical - row[n[0].slot]) / n[1].rate)
        for _ in range(MAX_BACKUP):
            relief = yield from task.relaxed(self.node.state, self._recipes, by_cost=True)
            if relief is not None:
                yield from relief.relieve((fact.slot, -need.sign), row[fact.slot])
                if not relief.uses:
                    return False
                detour = Lookahead(task, self._recipes, self.node, relief.uses)
                if (yield from detour._advance()):
                    self._record(detour.node, None)
                    return not task.is_goal(self.node)
            if not self._trail:
                break
            self._seen.discard(self.node.state)
            self.node, use = self._trail.pop()
            if use is not None:
                if not use[1]:
                    self._pending.insert(0, use)
                use[1] += 1
        return False
