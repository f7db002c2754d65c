"""Signs of trouble in a trace: flitting, loops, repeated failures and long idleness."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import attrs

from goap.analysis.loops import Loop, LoopFinder
from goap.analysis.timeline import clock, plainly

# Plain choices, not measured.
FLIT_SWITCHES = 3  # A, B, A, B
FLIT_SECONDS = 20  # a goal that is kept for longer is not flitting
FAILURES = 3
IDLE_SECONDS = 60

# How an agent's controller words an abort that is no failure, even if no plan follows it.
_CHOICES = (" is more urgent", " is no longer wanted", " is met", " was removed")

Kind = Literal["flitting", "loop", "failures", "idleness"]


@attrs.frozen(kw_only=True)
class Symptom:
    """The worst of the `spells` in which one agent had one trouble."""

    agent: str
    kind: Kind
    start: float
    end: float
    text: str
    size: float  # switches, rounds, failures or seconds
    spells: int = 1

    def __str__(self) -> str:
        others = f" (the worst of {self.spells} spells)" if self.spells > 1 else ""
        when = f"{clock(self.start)} to {clock(self.end)}"
        return f"{self.kind}: {self.agent} {self.text}, {when}{others}"


def find_symptoms(events: Iterable[Mapping[str, Any]]) -> list[Symptom]:
    """In order of time. Memory grows with the number of agents, and not of events."""
    worst: dict[tuple[str, Kind, str], Symptom] = {}

    def report(subject: str, symptom: Symptom) -> None:
        key = symptom.agent, symptom.kind, subject
        if before := worst.get(key):
            greater = symptom if symptom.size > before.size else before
            symptom = attrs.evolve(greater, spells=before.spells + 1)
        worst[key] = symptom

    histories: dict[str, _AgentHistory] = {}
    now = 0.0
    for event in events:
        now, agent = event["t"], event["agent"]
        if agent is not None:
            if agent not in histories:
                histories[agent] = _AgentHistory(agent, report, idle_since=now)
            histories[agent].follow(event)
    for history in histories.values():
        history.close(now)
    return sorted(worst.values(), key=lambda symptom: symptom.start)


@attrs.define
class _Streak:
    start: float
    end: float
    count: int = 0
    subjects: tuple[str, ...] = ()  # the first two goals or actions that it is about
    cause: str = ""

    def extend(self, now: float, subject: str, cause: str = "") -> None:
        self.end, self.count, self.cause = now, self.count + 1, cause
        if subject not in self.subjects:
            self.subjects = (*self.subjects, subject)[:2]


@attrs.define
class _AgentHistory:
    agent: str
    report: Callable[[str, Symptom], None]
    idle_since: float | None
    is_stuck: bool = False  # whether it has found no plan since its last step began
    goal: str | None = None
    goal_since: float = 0
    steps_left: int = 0
    aborted: tuple[float, str, str] | None = None
    """The time, action and cause of an abort that is no failure if a new plan caused it."""
    flit: _Streak | None = None
    failures: dict[tuple[str, str], _Streak] = attrs.Factory(dict)
    loops: LoopFinder = attrs.Factory(lambda self: LoopFinder(self._end_loop), takes_self=True)
    noted_until: float = -1
    """The end of the last flitting or failures that were reported."""

    def follow(self, event: Mapping[str, Any]) -> None:
        self.loops.follow(event)
        now = event["t"]
        action, goal = (plainly(event.get(key, "?")) for key in ("action", "goal"))
        match event["event"]:
            case "plan":
                steps, why = event.get("steps"), plainly(event.get("why"))
                if why == f"{self.goal} is met":
                    self._succeed()
                self._judge_abort(why)
                self._take_up(now, goal)
                self.steps_left = len(steps) if isinstance(steps, list) else 1
            case "no_plan":
                self.is_stuck = True
                self._fail(
                    ("no_plan", goal),
                    now,
                    goal,
                    plainly(event.get("cause") or event.get("reason", "")),
                )
            case "start":
                self._judge_abort()
                self._end_idleness(now)
            case "finish":
                self._judge_abort()
                self.idle_since = now
                self._end_failures(("action", action))
                self.steps_left -= 1
                if self.steps_left == 0:
                    self._succeed()
            case "abort":
                self._judge_abort()
                self.idle_since, self.aborted = now, (now, action, plainly(event.get("cause", "")))
            case "death":
                self.is_stuck = False

    def close(self, now: float) -> None:
        self._judge_abort()
        self.loops.close()
        self._end_flit()
        for key in list(self.failures):
            self._end_failures(key)
        if self.is_stuck:  # any other agent that falls silent may just have left the world
            self._end_idleness(now)

    def _succeed(self) -> None:
        self._end_flit()
        if self.goal is not None:
            self._end_failures(("goal", self.goal))
        if self.aborted is not None:
            self._end_failures(("action", self.aborted[1]))
        self.goal = self.aborted = None

    def _take_up(self, now: float, goal: str) -> None:
        self._end_failures(("no_plan", goal))
        if goal == self.goal:
            return
        is_hasty = now - self.goal_since <= FLIT_SECONDS
        if self.flit is not None and not (is_hasty and goal in self.flit.subjects):
            self._end_flit()
        if self.goal is not None:
            self.flit = self.flit or _Streak(now, now, subjects=(self.goal,))
            self.flit.extend(now, goal)
        self.goal, self.goal_since = goal, now

    def _end_flit(self) -> None:
        flit, self.flit = self.flit, None
        if flit is not None and flit.count >= FLIT_SWITCHES:
            pair = " and ".join(sorted(flit.subjects))
            text = f"switched {flit.count} times between {pair}, finishing no plan"
            self._note("flitting", pair, flit.start, flit.end, flit.count, text)

    def _end_loop(self, loop: Loop) -> None:
        """A loop that is flitting, or comes of failures, is reported only as that."""
        streaks = [streak for streak in self.failures.values() if streak.count >= FAILURES]
        if self.flit is not None and self.flit.count >= FLIT_SWITCHES:
            streaks.append(self.flit)
        if max((self.noted_until, *(streak.end for streak in streaks))) < loop.end:
            steps = " > ".join(map(str, loop.steps))
            text = f"went round {steps} {loop.rounds} times without reaching {loop.goal}"
            self._note("loop", loop.goal, loop.start, loop.end, loop.rounds, text)

    def _judge_abort(self, why_replanned: str | None = None) -> None:
        """A step that is dropped for a new plan has that plan's reason as its cause."""
        if self.aborted is None:
            return
        (then, action, cause), self.aborted = self.aborted, None
        if cause != why_replanned and not cause.endswith(_CHOICES):
            self._fail(("action", action), then, action, cause)
            if self.goal is not None:
                self._fail(("goal", self.goal), then, action, cause)

    def _fail(self, key: tuple[str, str], now: float, subject: str, cause: str) -> None:
        self.failures.setdefault(key, _Streak(now, now)).extend(now, subject, cause)

    def _end_failures(self, key: tuple[str, str]) -> None:
        streak, (sort, name) = self.failures.pop(key, None), key
        if streak is None or streak.count < FAILURES:
            return
        if sort == "goal" and len(streak.subjects) == 1:
            return  # one action is to blame, and has its own streak
        what = {"action": "failed at", "goal": "failed to reach", "no_plan": "found no plan for"}
        last = f" (last: {streak.cause})" if streak.cause else ""
        text = f"{what[sort]} {name} {streak.count} times in a row{last}"
        self._note("failures", f"{sort} {name}", streak.start, streak.end, streak.count, text)

    def _end_idleness(self, now: float) -> None:
        since = self.idle_since
        if since is not None and now - since >= IDLE_SECONDS:
            why = ", having found no plan" if self.is_stuck else ""
            text = f"had no step under way for {now - since:.0f} s{why}"
            self._note("idleness", "", since, now, now - since, text)
        self.idle_since, self.is_stuck = None, False

    def _note(
        self, kind: Kind, subject: str, start: float, end: float, size: float, text: str
    ) -> None:
        if kind in ("flitting", "failures"):
            self.noted_until = max(self.noted_until, end)
        symptom = Symptom(agent=self.agent, kind=kind, start=start, end=end, size=size, text=text)
        self.report(subject, symptom)
