"""What an agent is doing and why, put into sentences when asked. Asking never changes the run."""

from __future__ import annotations

from itertools import groupby, takewhile

import attrs

from goap.agents import Agent, Snapshot
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.snapshot import GoalSnapshot
from goap.analysis.reasons.causes import Causes
from goap.analysis.reasons.english import counted, joined, quoted, sentence
from goap.analysis.reasons.facts import FactClauses
from goap.analysis.reasons.phrases import Mention, Phrases
from goap.model import Goal, Step

_MOST_STEPS = 3  # named after the one under way, so that the sentence stays short


@attrs.frozen
class Reasons:
    """Each part is a sentence or two, or empty. `str()` gives them all, a line each."""

    now: str
    """What it is doing and why, or why it is doing nothing."""
    goal: str
    """What that is for, and why that goal comes first."""
    next: str
    change: str
    """Why it last planned."""
    stuck: tuple[str, ...]
    """For each goal with no plan, what stands in the way."""
    others: tuple[str, ...]
    """Why not the other goals. Those with the same reason share a sentence."""

    def __str__(self) -> str:
        parts = self.now, self.goal, self.next, self.change, *self.stuck, *self.others
        return "\n".join(dict.fromkeys(filter(None, parts)))


def why(agent: Agent) -> Reasons:
    """What an agent in a world is doing, and why."""
    return Narrator(agent, agent.snapshot()).reasons()


class Narrator:
    """For one moment. `snapshot` is the agent's, just taken."""

    def __init__(self, agent: Agent, snapshot: Snapshot) -> None:
        self._agent, self._snapshot, self._view = agent, snapshot, agent.introspect()
        self._facts = FactClauses(agent)
        self._phrases = Phrases(agent, self._facts)
        self._causes = Causes(agent, self._facts, self._phrases)

    def reasons(self) -> Reasons:
        stuck = tuple(map(self._stuck, self._with_status("no plan")))
        return Reasons(self.now(), self._goal(), self._next(), self.change(), stuck, self._others())

    def now(self) -> str:
        plan, snapshot = self._view.plan, self._snapshot
        if plan is None or not plan.steps_left:
            return self._idle()
        step = self._mention(plan.steps_left[0])
        reason = self._phrases.of_task(step, "reason") or self._reason(plan)
        if snapshot.phase == "idle":
            doing = f"about to {self._phrases.to_do(step)}"
        else:
            # A step that begins within reach is marked as walking until its next tick.
            is_walking = snapshot.phase == "walking" and bool(snapshot.path)
            doing = self._phrases.doing(step, is_walking=is_walking)
        return sentence(f"paused while {doing}" if snapshot.is_paused else doing, reason)

    def change(self) -> str:
        why = self._snapshot.why
        is_first_try = why == "start" or why.endswith(" is unmet")
        return self._causes.change(why) if why and (self._view.plan or not is_first_try) else ""

    def _idle(self) -> str:
        if not self._agent.in_world:
            return "No longer in the world."
        if self._snapshot.is_paused:
            return "Paused."
        if self._with_status("active") or self._with_status("waiting"):
            return "Deciding what to do next."
        if blocked := self._with_status("no plan"):
            return self._stuck(blocked[0])
        if not self._snapshot.goals:
            return sentence("doing nothing", f"{self._agent.name} has no goals")
        return sentence("doing nothing", "no goal calls for anything just now")

    def _reason(self, plan: PlanMonitor) -> str:
        """The facts that make the goal wanted or urgent, or else what it still lacks."""
        goal, view = plan.goal, self._view
        if given := self._phrases.of_goal(goal, "reason"):
            return given
        if goal.name in self._agent.goals:
            read = view.facts_behind_when(goal.name) or view.facts_behind_priority(goal.name)
            # What is so makes a better reason than what is not.
            if telling := {fact: value for fact, value in read.items() if value} or read:
                return self._facts.all_of(telling)
        # Of several alternatives, the one that this plan is for.
        planned = {fact for step in plan.steps_left for fact in step.action.effects}
        wanted = max(plan.aim.alternatives, key=lambda each: len(planned.intersection(each)))
        # "Felling the oak: the oak is not felled" would say nothing.
        effects = plan.steps_left[0].action.effects
        wanted_later = {f: c for f, c in wanted.items() if c.kind is not bool or f not in effects}
        is_worded = self._phrases.of_goal(goal, "phrase")
        return ("" if is_worded else self._facts.unmet(wanted_later)) or self._naming(goal)

    def _naming(self, goal: Goal) -> str:
        phrase = self._phrases.of_goal(goal, "phrase")
        return f"the goal is to {phrase}" if phrase else f"the goal is {quoted(goal.name)}"

    def _goal(self) -> str:
        if self._view.plan is None:
            return ""
        aim = self._naming(self._view.plan.goal)
        above = {goal.status for goal in self._above()}
        if "waiting" in above:
            return sentence(aim)
        if above:
            return sentence(f"{aim}, as nothing more urgent can be done")
        if self._with_status("waiting") or self._with_status("no plan"):
            return sentence(f"{aim}, which is the most urgent")
        return sentence(f"{aim}, and nothing else needs doing")

    def _next(self) -> str:
        steps = self._view.plan.steps_left[1:] if self._view.plan else ()
        phrases = [self._phrases.to_do(self._mention(step)) for step in steps]
        runs = [(phrase, len(list(run))) for phrase, run in groupby(phrases)]
        named = [_repeated(*run) for run in runs[:_MOST_STEPS]]
        if more := sum(times for _, times in runs[_MOST_STEPS:]):
            named.append(counted(more, "more step", "more steps"))
        return sentence("next", ", then ".join(named)) if named else ""

    def _stuck(self, shown: GoalSnapshot) -> str:
        goal = self._agent.goals[shown.name]
        phrase = self._phrases.of_goal(goal, "phrase") or f"reach the goal {quoted(goal.name)}"
        reason = self._view.failure(goal.name).reason
        return self._causes.blocked(f"cannot {phrase}", self._view.blockage(goal), reason)

    def _others(self) -> tuple[str, ...]:
        phrases, above = self._phrases, {goal.name for goal in self._above()}
        groups: dict[tuple[str, str, str], list[str]] = {}  # by the words before, between and after
        for shown in self._snapshot.goals:
            goal = self._agent.goals[shown.name]
            if shown.status in ("met", "not wanted"):
                reason = self._needless(goal, is_met=shown.status == "met")
                frame = "no need to ", "or", f": {reason}" * bool(reason)
                groups.setdefault(frame, []).append(phrases.aim(goal))
            elif shown.status == "waiting" and self._view.plan is not None:
                if goal.name in above:
                    frame = "", "and", " would come first, but not by enough to break off now"
                elif given := phrases.of_goal(goal, "reason"):
                    frame = "", "and", f" can wait, though {given}"
                else:
                    frame = "", "and", " can wait, being less urgent"
                groups.setdefault(frame, []).append(phrases.topic(goal))
        return tuple(
            sentence(f"{before}{joined(names, between)}{after}")
            for (before, between, after), names in groups.items()
        )

    def _needless(self, goal: Goal, *, is_met: bool) -> str:
        if given := self._phrases.of_goal(goal, "otherwise"):
            return given
        if not is_met:
            facts = self._view.facts_behind_when(goal.name)
            return self._facts.all_of(facts) or "it is not wanted just now"
        if goal.template is not None:
            return "there is nothing left to do for it"
        state = self._view.state
        met = next((each for each in goal.split() if each.is_met(state)), goal)
        return self._facts.all_of({fact: state[fact] for fact in met.conditions})

    def _mention(self, step: Step) -> Mention:
        plan = self._view.plan
        return self._phrases.mention(step.action, plan.task_of(step) if plan else None)

    def _with_status(self, status: str) -> list[GoalSnapshot]:
        return [goal for goal in self._snapshot.goals if goal.status == status]

    def _above(self) -> list[GoalSnapshot]:
        """The goals that rank higher than the one being pursued."""
        ranked = (goal for goal in self._snapshot.goals if goal.priority is not None)
        return list(takewhile(lambda goal: goal.status != "active", ranked))


def _repeated(phrase: str, times: int) -> str:
    return phrase + {1: "", 2: " twice"}.get(times, f" {counted(times, 'time', 'times')}")
