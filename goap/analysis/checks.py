"""Checks of a domain, before anything is planned."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from os import PathLike
from typing import Literal

import attrs

from goap.agents import Agent
from goap.analysis.causes import Cause, CauseKind
from goap.analysis.chains import Chains, facts_named, title
from goap.analysis.explanation import disprove
from goap.analysis.greedy_search import MOST_WORK
from goap.analysis.live import domain_of
from goap.analysis.reachability import Reachability
from goap.errors import GoapError, InputError, MixedKindsError, ModelError, did_you_mean
from goap.files import load_problem
from goap.model import Problem
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.model.wording import counted, listed, phrase

Severity = Literal["error", "warning"]

MOST_EXPLAINED = 20
"""Of goals out of reach, and of actions that never run. The rest are only named."""


@attrs.frozen
class Finding:
    """Something wrong with `subject`, which is a fact, an action or a goal."""

    severity: Severity
    kind: CauseKind
    subject: str
    text: str
    suggestion: str | None = None

    def __str__(self) -> str:
        return f"{self.severity}: {self.text}"


@attrs.frozen
class CheckReport:
    """The findings, errors first. It is truthy if the check passed: warnings do not fail it."""

    findings: tuple[Finding, ...]

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "warning")

    @property
    def ok(self) -> bool:
        return not self.errors

    @property
    def lines(self) -> tuple[str, ...]:
        counts = f"{counted(len(self.errors), 'error')}, {counted(len(self.warnings), 'warning')}"
        return (*map(str, self.findings), f"{'Passed' if self.ok else 'Failed'}: {counts}.")

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def __contains__(self, text: str) -> bool:
        return text in str(self)


def check(
    subject: Problem | Agent | str | PathLike[str], *, outside: str | Iterable[str] = ()
) -> CheckReport:
    """Look for mistakes in a problem, a problem file, or an agent that is in a world.

    `outside` names the facts that something other than the actions changes, such as a sensor.
    A name may be a pattern, as in `"wanted_*"`.
    """
    patterns = [outside] if isinstance(outside, str) else list(outside)
    if isinstance(subject, Problem):
        findings = _Checker(subject, patterns).findings()
    elif isinstance(subject, Agent):
        findings = _of_agent(subject, patterns)
    elif isinstance(subject, str | PathLike):
        findings = _of_file(subject, patterns)
    else:
        raise ModelError(f"check takes a Problem, an Agent or a file's path, not {subject!r}")
    return CheckReport(tuple(sorted(findings, key=lambda finding: finding.severity)))


def _of_file(path: str | PathLike[str], outside: list[str]) -> list[Finding]:
    try:
        problem = load_problem(path)
    except InputError as error:
        return [_mixed_kinds(error, str(InputError(error.cause, place=error.place)))]
    return _Checker(problem, outside).findings()


def _mixed_kinds(error: GoapError, text: str) -> Finding:
    """The finding, if `error` comes of mixed kinds. Any other error is raised again."""
    link: BaseException | None = error
    while isinstance(link, GoapError):
        if isinstance(link, MixedKindsError):
            return Finding("error", CauseKind.MIXED_KINDS, link.fact, f"{text}.")
        link = link.__cause__
    raise error


def _of_agent(agent: Agent, outside: list[str]) -> list[Finding]:
    try:
        domain = domain_of(agent)
        problem = domain.problem(agent)
    except GoapError as error:
        return [_mixed_kinds(error, str(error))]
    checker = _Checker(problem, [*outside, AT], is_partial=domain.is_partial)
    findings = checker.findings()
    findings += [_no_target(task.name, task.target) for task in domain.idle]
    names = [task.name for task in agent.actions]
    for goal in agent.goals:
        for name in goal.ways or ():
            if name not in names and (hint := did_you_mean(name, names)):
                text = f"{title(goal)} has the way {name}, which is none of the actions{hint}"
                findings.append(Finding("warning", CauseKind.TYPO, name, text))
    return findings


def _no_target(action: str, tag: str | None) -> Finding:
    text = f"{action} cannot run while no target has the tag {tag!r}."
    return Finding("warning", CauseKind.NO_TARGET, action, text)


class _Checker:
    """With `is_partial`, some effects are unknown, so nothing is proved out of reach."""

    def __init__(self, problem: Problem, outside: list[str], *, is_partial: bool = False) -> None:
        self._problem, self._is_partial = problem, is_partial
        self._outside = {
            fact
            for fact in facts_named(problem)
            if any(fact == pattern or fnmatchcase(fact, pattern) for pattern in outside)
        }
        self._reach = Reachability(problem, self._outside)
        self._chains = Chains(self._reach)
        self._changed = {*self._reach.writers, *self._reach.drifting, *self._outside}
        self._changed.update(fact for action in self._chains.unbound for fact in action.effects)
        self._users: dict[str, dict[Condition, list[str]]] = {}
        for goal in problem.goals:
            for conditions in goal.alternatives:
                self._note(title(goal), conditions)
        for action in (*problem.bound_actions, *self._chains.unbound):
            self._note(action.label, action.pre)
        self._read = {*self._users, *(need.fact for need in problem.needs), AT}
        for action in problem.actions:
            self._read.update(action.reads or (), action.function_reads or ())

    def _note(self, user: str, conditions: Mapping[str, Condition]) -> None:
        for fact, condition in conditions.items():
            users = self._users.setdefault(fact, {}).setdefault(condition, [])
            if users[-1:] != [user]:  # a goal's alternatives may share a condition
                users.append(user)

    def findings(self) -> list[Finding]:
        needed = [finding for fact in self._users for finding in self._of_needed(fact)]
        suggested = {finding.suggestion for finding in needed}
        unread = [finding for finding in self._unread() if finding.subject not in suggested]
        # Goals go before actions, as their searches may prove more actions useless.
        return [*needed, *unread, *self._goals(), *self._actions()]

    def _of_needed(self, fact: str) -> Iterator[Finding]:
        users = self._users[fact]
        unmet = [condition for condition in users if not self._reach.admits(fact, condition)]
        if fact in self._changed:
            for condition in unmet[:MOST_EXPLAINED]:
                if meant := self._chains.value_meant(fact, condition):
                    text = f"{phrase(fact, condition)} is needed by {listed(users[condition])}"
                    yield _typo("error", fact, f"{text} but never set", meant)
            return
        is_declared = fact in self._problem.state
        if is_declared and not unmet:
            return
        first = (unmet or list(users))[0]
        needers = listed(users[first])
        text = f"{phrase(fact, first)} is needed by {needers}, but no action sets {fact}"
        meant = self._chains.spelling.meant(fact)
        # A fact in the start is spelled as intended, unless the similar name is otherwise unused.
        if meant and not (is_declared and (meant in self._read or meant in self._problem.state)):
            yield _typo("error", fact, text, meant)
        elif unmet:
            yield Finding("warning", CauseKind.NEVER_SET, fact, f"{text}.")

    def _unread(self) -> Iterator[Finding]:
        for fact in dict.fromkeys([*self._reach.writers, *self._problem.state]):
            writers = self._reach.writers.get(fact, [])
            is_used = fact in self._read or fact in self._outside
            if is_used or (writers and fact in self._problem.state):
                continue
            meant = self._chains.spelling.meant(fact)
            if meant in self._read and (writers or meant not in self._problem.state):
                setters = listed(self._reach.actions[index].label for index, _ in writers)
                text = f"{fact} is set by {setters or 'the start'}, but no condition tests it"
                yield _typo("warning", fact, text, meant)

    def _goals(self) -> Iterator[Finding]:
        goals = self._problem.goals
        for number, goal in enumerate(goals):
            if number >= MOST_EXPLAINED:
                why = ["."] if self._reach.rules_out_goal(goal) else []
            elif self._outside and not self._reach.rules_out_goal(goal):
                why = []  # a search cannot tell what may be changed from outside
            else:
                work = MOST_WORK // min(len(goals), MOST_EXPLAINED)
                causes, _ = disprove(self._reach, self._chains, goal, work=work)
                why = [_because(title(goal), cause) for cause in causes]
            if why and self._is_partial:
                text = f"{title(goal)} is out of reach with the targets that there are{why[0]}"
                yield Finding("warning", CauseKind.OUT_OF_REACH, goal.name, text)
            elif why:
                text = f"{title(goal)} is out of reach{why[0]}"
                yield Finding("error", CauseKind.OUT_OF_REACH, goal.name, text)

    def _actions(self) -> Iterator[Finding]:
        yield from (_no_target(action.name, action.tag) for action in self._chains.unbound)
        actions = self._reach.actions
        dead = [index for index in range(len(actions)) if index not in self._reach.usable]
        for number, index in enumerate(dead):
            cause = next(self._chains.of_action(index), None) if number < MOST_EXPLAINED else None
            label = actions[index].label
            text = f"{label} can never run{_because(label, cause) if cause else '.'}"
            yield Finding("warning", CauseKind.NEVER_RUNS, label, text)


def _because(subject: str, cause: Cause) -> str:
    return f": it{cause.text.removeprefix(subject)}"


def _typo(severity: Severity, fact: str, text: str, meant: str | None) -> Finding:
    return Finding(severity, CauseKind.TYPO, fact, f"{text}; did you mean {meant}?", meant)
