"""What the engine is told to do, and its reports of how that ended."""

from collections.abc import Collection, Iterator
from typing import Any

import attrs

from goap.agents import Agent, EngineNavigator, StepHandle, Task
from goap.agents.movement.engine import MoveOrder
from goap.model import Point
from goap.model.places import AT
from goap.serve.messages import Report, SavedOrder
from goap.serve.rpc import Json

_NOT_NEEDED = "it need go no further"


@attrs.define
class OpenAction:
    """A `start` that has had no `finish` or `abort`. With no `handle`, it ends by itself."""

    id: int
    started: float
    handle: StepHandle | None
    report: Report | None = None


class Orders:
    """The hooks of a world's tasks and navigator. No id repeats, so a late report is harmless."""

    saved = ()
    """The world keeps this only to call `on_restored`."""

    def __init__(self, ids: Iterator[int], timed: Collection[str]) -> None:
        self.navigator = EngineNavigator(move=self._move, stop=self._stop)
        self.to_resume: list[tuple[Agent, SavedOrder]] = []
        self._actions: dict[str, OpenAction] = {}  # by the agent's name, like the walks' ids
        self._walks: dict[str, int] = {}
        self._unreported: dict[int, OpenAction | MoveOrder | None] = {}  # by id
        self._unsent: list[Json] = []
        self._ids, self._timed = ids, timed

    def hand_over(self, task: Task) -> None:
        """Have the engine carry out this task's steps."""
        vars(task).update(on_arrive=self._start, on_finish=self._finish, on_abort=self._abort)

    def take(self) -> list[Json]:
        """Those given since the last call."""
        orders, self._unsent = self._unsent, []
        return orders

    def report(self, report: Report) -> None:
        order, is_done = self._unreported.pop(report.id, None), report.status == "done"
        if isinstance(order, OpenAction):
            order.report = report
            if order.handle is not None and is_done:
                order.handle.finish()
            elif order.handle is not None:
                order.handle.fail(report.why or "it failed")
        elif order is not None and is_done:
            order.arrived()
        elif order is not None:
            order.blocked(report.why or "the way is blocked")

    def _send(self, order: str, number: int, agent: Agent, **details: object) -> None:
        self._unsent.append({"order": order, "id": number, "agent": agent.name, **details})

    # Walks

    def _move(self, agent: Agent, goal: Point, reach: float) -> None:
        self._stop(agent, "it has a new destination")
        self._walks[agent.name] = number = next(self._ids)
        self._unreported[number] = self.navigator.order_of(agent)
        target = _name_of(agent.step and agent.step.target)
        self._send("walk", number, agent, to=goal, reach=reach, target=target)

    def _stop(self, agent: Agent, why: str = _NOT_NEEDED) -> None:
        number = self._walks.pop(agent.name, 0)
        if self._unreported.pop(number, None) is not None:
            self._send("abort", number, agent, why=why)

    def explain_stop(self, agent: Agent, cause: str) -> None:
        """For a walk that has just been stopped, if one has. The navigator is not told why."""
        last = self._unsent[-1] if self._unsent else {}
        if (last.get("agent"), last.get("why")) == (agent.name, _NOT_NEEDED):
            last["why"] = cause

    # Actions

    def _start(self, agent: Agent, target: object, elapsed: float = 0) -> None:
        step, now = agent.step, agent.world.time
        assert step is not None
        is_held = step.name not in self._timed and not agent.actions[step.name].until
        action = OpenAction(next(self._ids), now - elapsed, agent.hold_step() if is_held else None)
        self._actions[agent.name] = self._unreported[action.id] = action
        self._send(
            "start",
            action.id,
            agent,
            action=step.name,
            target=_name_of(target),
            params={name: entity.name for name, entity in step.params.items()},
            duration=step.duration,
            elapsed=elapsed,
        )

    def _finish(self, agent: Agent, target: object) -> None:
        assert agent.step is not None
        state, effects = agent.introspect().state, agent.step.action.effects
        self._end("finish", agent, facts={fact: state[fact] for fact in effects if fact != AT})

    def _abort(self, agent: Agent, target: object, cause: str) -> None:
        self.explain_stop(agent, cause)
        self._end("abort", agent, why=cause)

    def _end(self, order: str, agent: Agent, **details: object) -> None:
        if (action := self._actions.pop(agent.name, None)) is not None:
            self._unreported.pop(action.id, None)
            self._send(order, action.id, agent, **details)

    # Saving

    def still_open(self) -> list[SavedOrder]:
        """In the order given, which decides the order of an engine's reports, and so ties."""
        by_id = {n: SavedOrder(name) for name, n in self._walks.items() if n in self._unreported}
        by_id |= {a.id: SavedOrder(name, a.started, a.report) for name, a in self._actions.items()}
        return [by_id[number] for number in sorted(by_id)]

    def on_restored(self) -> None:
        """Give those orders again, if their steps have survived."""
        # The navigator has just ordered the walks, but by agent.
        walks = {order["agent"]: order for order in self.take() if order["order"] == "walk"}
        for agent, saved in self.to_resume:
            if saved.started is None and agent.name in walks:
                del self._unreported[self._walks.pop(agent.name)]
                walk = walks.pop(agent.name)
                self._move(agent, walk["to"], walk["reach"])
            elif saved.started is not None and agent.step and agent.name not in self._actions:
                self._start(agent, agent.step.target, round(agent.world.time - saved.started, 6))
                if saved.report is not None:
                    self.report(attrs.evolve(saved.report, id=self._actions[agent.name].id))
        self._unsent += walks.values()
        self.to_resume = []


def _name_of(target: Any) -> str | None:
    return None if target is None else str(target.name)
