"""Running a world a tick at a time, and telling each law what happens in it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Self

from goap.agents import Agent, Simulation, Task, World
from goap.errors import ModelError
from goap.model.values import as_amount
from goap.testing.worlds.answers import Offers, claims, task_of
from goap.testing.worlds.laws import BrokenInvariant, BrokenLaw, Law
from goap.testing.worlds.progress_laws import ProgressLaws
from goap.testing.worlds.reservation_law import ReservationLaw
from goap.testing.worlds.spies import Spies, has_own
from goap.testing.worlds.step_laws import StepLaws

TICKS_PER_SECOND = 60


class LawChecker:
    """In a `with` block, `update` advances the game, and raises `AssertionError` at a broken law.

    `invariant(world)` is asked after each tick with an event, and the first of each update.
    It fails by returning a false value other than None, or by an assertion of its own.

    The failure names the law: `offer`, `preconditions`, `reach`, `effects`, `no plan`,
    `reservations`, `idleness`, `chases`, `turns` or `pause`.
    """

    def __init__(
        self, game: World | Simulation, invariant: Callable[[World], object] | None = None
    ) -> None:
        if not isinstance(game, World | Simulation):
            raise ModelError(f"the game to check must be a World or a Simulation, not {game!r}")
        self.world = world = game if isinstance(game, World) else game.world
        self._game, self._invariant = game, invariant
        self._spies, self._offers = Spies(), Offers(world)
        self._reservations = ReservationLaw(world)
        self._agents: tuple[Agent, ...] = ()
        self._steps: dict[Agent, StepLaws] = {}
        self._progress: dict[Agent, ProgressLaws] = {}
        self._paused_at: dict[Agent, float] = {}
        self._refuted: dict[Agent, object] = {}  # the plan whose goal was found to have none
        self._broken: list[BrokenLaw] = []  # raised between ticks, so as not to upset a step
        self._is_watching = self._has_news = False

    def __enter__(self) -> Self:
        self._is_watching = True
        self.world.trace.listen(self._on_event)
        self._spies.place(self.world, "acting_as", self._acting_as)
        self._spies.place(self.world.reservations, "reserve", self._reservations.reserve)
        self._follow_agents()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_watching = False
        self._spies.remove_all()

    def update(self, seconds: float) -> None:
        """Advance by the nearest whole number of ticks, or to the end of a `Simulation`."""
        __tracebackhide__ = True
        if not self._is_watching:
            raise ModelError("a LawChecker must be used in a with block")
        self._has_news = True  # the game may have been changed from outside
        for step in self._steps.values():
            step.note_tick(is_settled=False)
        for _ in range(round(as_amount(seconds, "the time step") * TICKS_PER_SECOND)):
            if isinstance(self._game, Simulation) and self._game.is_over:
                return
            self._game.update(1 / TICKS_PER_SECOND)
            self._check_tick()

    def _check_tick(self) -> None:
        __tracebackhide__ = True
        has_news, self._has_news, now = self._has_news, False, self.world.time
        self._follow_agents()
        for agent, step in self._steps.items():
            step.note_tick(is_settled=agent not in self._paused_at)
        for agent, progress in self._progress.items():
            if agent in self._paused_at and agent.is_walking:
                self._require_unpaused(agent, "walks")
            if now >= progress.next_look:
                self._broken += progress.look()
        if has_news:
            self._broken += self._reservations.check()
            self._check_refuted_plans()
        if self._broken:
            raise self._broken[0]
        if has_news:
            self._check_invariant()

    def _check_refuted_plans(self) -> None:
        for agent, plan in self._refuted.items():
            if agent.plan is plan:
                how = f"{agent.name} goes on with {plan}, though its goal has no plan"
                self._broken.append(BrokenLaw(Law.NO_PLAN, how))
        self._refuted.clear()

    def _check_invariant(self) -> None:
        if self._invariant is None:
            return
        name = getattr(self._invariant, "__name__", repr(self._invariant))
        try:
            verdict = self._invariant(self.world)
        except AssertionError as error:
            raise BrokenInvariant(f"the invariant {name} fails: {error}") from error
        if verdict is not None and not verdict:
            raise BrokenInvariant(f"the invariant {name} is false")

    # Following the trace

    def _follow_agents(self) -> None:
        agents = self.world.agents
        if agents == self._agents:
            return
        self._agents, known = agents, self._progress
        self._progress = {a: known.get(a) or ProgressLaws(a, self._offers) for a in agents}
        for agent in agents:
            if agent not in known:
                self._spies.place(agent, "pause", partial(self._pause, agent))
                self._spies.place(agent, "resume", partial(self._resume, agent))
                self._spies.place(agent, "walk_to", partial(self._walk_to, agent))
                if agent.snapshot().is_paused:
                    self._paused_at.setdefault(agent, self.world.time)
                self._follow_tasks(agent)

    def _follow_tasks(self, agent: Agent) -> None:
        for task in agent.actions.usable():
            self._spies.place(task, "destination", partial(self._destination, task))
            self._spies.place(task, "on_finish", partial(self._on_finish, task))
            # The runtime treats a task that has one of these differently, so none is added.
            for hook in ("on_start", "on_arrive", "on_update"):
                if has_own(task, hook):
                    self._spies.place(task, hook, self._hook)
            if has_own(task, "targets"):
                self._spies.place(task, "targets", partial(self._targets, task))
            for setting in ("pre", "effects"):
                if callable(getattr(task, setting)):
                    self._spies.place(task, setting, partial(self._table, task, setting))

    def _on_event(self, event: Mapping[str, Any]) -> None:
        if not self._is_watching:
            return
        self._has_news, kind, name = True, event["event"], event["agent"]
        self._follow_agents()
        if kind in ("finish", "abort"):  # the agent may have left the world by now
            for agent in [a for a in self._steps if a.name == name and a.step is None]:
                del self._steps[agent]
                if agent in self._progress:
                    self._progress[agent].note_end(is_abort=kind == "abort")
        if name not in self.world or (agent := self.world[name]) not in self._progress:
            return
        if kind == "plan":
            self._follow_tasks(agent)
            self._offers.outdate(agent)  # the search may have taken time, and hooks have run
            self._require_unpaused(agent, "planned")
        elif kind == "start" and agent.step is not None and "action" in event:
            self._on_start(agent)
        elif kind == "no_plan" and agent.goal and agent.goal.name == event.get("goal"):
            self._refuted[agent] = agent.plan

    def _on_start(self, agent: Agent) -> None:
        assert agent.step is not None
        task, target = task_of(agent, agent.step), agent.step.target
        step = self._steps[agent] = StepLaws(agent, task, agent.step, self._offers)
        self._progress[agent].note_start(task, target)
        self._require_unpaused(agent, "started a step")
        self._broken += step.at_start()
        if claims(task):
            self._reservations.expect(target, agent)
            if agent not in self.world.reservations.holders(target):
                for progress in self._progress.values():
                    progress.note_reservation(target, agent.name)

    def _require_unpaused(self, agent: Agent, deed: str) -> None:
        # A hook may pause its agent in the middle of a decision.
        if self._paused_at.get(agent, self.world.time) < self.world.time:
            if agent.snapshot().is_paused:
                self._broken.append(BrokenLaw(Law.PAUSE, f"{agent.name} {deed} while paused"))
            else:  # by a timer that was given `resume` before the spy was placed
                del self._paused_at[agent]

    # The spies. Each is given the real method first.

    def _pause(self, agent: Agent, real: Callable[[], None]) -> None:
        self._paused_at.setdefault(agent, self.world.time)
        real()

    def _resume(self, agent: Agent, real: Callable[[], None]) -> None:
        if self._paused_at.pop(agent, None) is not None and agent in self._progress:
            self._progress[agent].start_afresh()
        real()

    def _walk_to(self, agent: Agent, real: Callable[..., bool], *args: Any, **options: Any) -> bool:
        if agent in self._steps:
            self._steps[agent].note_walk()
        return real(*args, **options)

    def _acting_as(self, real: Callable[[Any], object], agent: Any) -> object:
        if agent in self._steps:
            self._steps[agent].may_leave = True
        return real(agent)

    def _targets(self, task: Task, real: Callable[[Any], object], agent: Any) -> object:
        answer = real(agent)
        if not isinstance(answer, Iterable):
            return answer  # for the runtime to refuse
        targets = list(answer)
        self._offers.note(agent, task, targets)
        if (step := self._steps.get(agent)) and step.task is task:
            step.note_offer(targets)
        return list(targets)

    def _table(self, task: Task, setting: str, real: Callable[[Any], Any], target: Any) -> object:
        answer = real(target)
        for step in self._steps.values():
            if step.task is task and step.target is target and isinstance(answer, Mapping):
                step.note_table(setting, answer)
        return answer

    def _destination(
        self, task: Task, real: Callable[..., object], agent: Any, target: Any
    ) -> object:
        point = real(agent, target)
        if (step := self._steps.get(agent)) and step.task is task:
            step.note_destination(point)
        return point

    def _hook(self, real: Callable[..., object], agent: Any, *args: Any) -> object:
        call = partial(real, agent, *args)
        return self._steps[agent].run_hook(call) if agent in self._steps else call()

    def _on_finish(
        self, task: Task, real: Callable[..., object], agent: Any, target: Any
    ) -> object:
        step = self._steps.get(agent)
        if step is None or step.task is not task:  # one task's hook may call another's
            return real(agent, target)
        self._require_unpaused(agent, "finished a step")
        self._broken += step.at_effect()
        result = real(agent, target)
        if step.task.keeps is not None:
            self._reservations.expect(target, agent)
        return result
