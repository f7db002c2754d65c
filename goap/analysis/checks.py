"""Checks of a domain, before anything is planned."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike

from goap.agents import Agent
from goap.analysis.causes import Cause, CauseKind
from goap.analysis.chains import Chains, facts_named, title
from goap.analysis.domain import Domain, Outside, domain_of_problem
from goap.analysis.explanation import disprove
from goap.analysis.findings import CheckReport, Finding, no_target, typo
from goap.analysis.greedy_search import MOST_WORK
from goap.analysis.lifted_checks import LiftedChecks
from goap.analysis.live import domain_of
from goap.analysis.reachability import Reachability
from goap.analysis.undeclared_reads import undeclared_reads
from goap.errors import GoapError, InputError, MixedKindsError, ModelError, did_you_mean
from goap.files import load_problem
from goap.model import Action, Problem
from goap.model.conditions import Condition, SameAs
from goap.model.parameters import parameters_in
from goap.model.places import AT
from goap.model.wording import MOST_LISTED, listed, phrase

MOST_EXPLAINED = 20
"""Of goals out of reach, and of actions that never run. The rest are only named."""


def check(
    subject: Problem | Agent | str | PathLike[str], *, outside: str | Iterable[str] = ()
) -> CheckReport:
    """Look for mistakes in a problem, a problem file, or an agent that is in a world.

    `outside` names the facts that something other than the actions changes, such as a sensor.
    A name may be a pattern, as in `"wanted_*"`.

    An agent is checked from its present facts, as if every walk and `when=` check succeeded, and
    with a few entities of each class. While a task has no target, its functions go unchecked, and a
    goal out of reach is only a warning. A fact that is used as two kinds ends the check.
    """
    patterns = Outside([outside] if isinstance(outside, str) else list(outside))
    if isinstance(subject, Problem):
        findings = _Checker(domain_of_problem(subject, patterns), patterns).findings()
    elif isinstance(subject, Agent):
        findings = _of_agent(subject, patterns)
    elif isinstance(subject, str | PathLike):
        findings = _of_file(subject, patterns)
    else:
        raise ModelError(f"check takes a Problem, an Agent or a file's path, not {subject!r}")
    return CheckReport(tuple(sorted(findings, key=lambda finding: finding.severity)))


def _of_file(path: str | PathLike[str], outside: Outside) -> list[Finding]:
    try:
        problem = load_problem(path)
    except InputError as error:
        return [_mixed_kinds(error, str(InputError(error.cause, place=error.place)))]
    return _Checker(domain_of_problem(problem, outside), outside).findings()


def _mixed_kinds(error: GoapError, text: str) -> Finding:
    """The finding, if `error` comes of mixed kinds. Any other error is raised again."""
    link: BaseException | None = error
    while isinstance(link, GoapError):
        if isinstance(link, MixedKindsError):
            return Finding("error", CauseKind.MIXED_KINDS, link.fact, f"{text}.")
        link = link.__cause__
    raise error


def _of_agent(agent: Agent, outside: Outside) -> list[Finding]:
    outside = Outside([*outside.patterns, AT])
    try:
        domain = domain_of(agent, outside)
    except GoapError as error:
        return [_mixed_kinds(error, str(error))]
    findings = _Checker(domain, outside).findings()
    names = [task.name for task in agent.actions.usable()]
    for goal in agent.goals:
        for name in goal.ways or ():
            if name not in names and (hint := did_you_mean(name, names)):
                text = f"{title(goal)} has the way {name}, which is none of the actions{hint}"
                findings.append(Finding("warning", CauseKind.TYPO, name, text))
    return findings


class _Checker:
    def __init__(self, domain: Domain, outside: Outside) -> None:
        problem, lifted = domain.problem, domain.lifted
        self._domain, self._problem, self._lost = domain, problem, lifted.lost
        flat = [(s.name, _unlifted(s.conditions)) for s in lifted.lost.schemas]
        flat += [(title(g), _unlifted(each)) for g in lifted.goals for each in g.alternatives]
        named = [*facts_named(problem), *(fact for _, each in flat for fact in each)]
        self._outside = {fact for fact in named if fact in outside}
        self._reach = Reachability(problem, self._outside, counts=not domain.is_sample)
        self._chains = Chains(self._reach, lifted)
        self._changed = {*self._reach.writers, *self._reach.drifting, *self._outside}
        self._changed.update(fact for action in self._chains.unbound for fact in action.effects)
        self._users: dict[str, dict[Condition, list[str]]] = {}
        # What is lifted is noted as it is written, and not once for each binding.
        lifted_goals = {goal.name for goal in lifted.goals}
        for goal in problem.goals:
            for conditions in () if goal.name in lifted_goals else goal.alternatives:
                self._note(title(goal), conditions)
        for action in (*problem.bound_actions, *self._chains.unbound):
            for conditions in () if action.origin else (action.pre, *action.effect_conditions):
                self._note(action.label, conditions)
        for user, unlifted in flat:
            self._note(user, unlifted)
        self._read = {*self._users, *(need.fact for need in problem.needs), AT}
        self._read.update(fact for goal in problem.goals for fact in goal.facts)
        for action in problem.bound_actions:
            if action.origin is not None:
                self._read.update(action.pre, action.reads or (), action.function_reads or ())
                self._read.update(*action.effect_conditions)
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
        checks = LiftedChecks(
            self._domain.lifted, self._domain.values, self._read, self._reach.writers
        )
        lifted = checks.findings()
        # Goals go before actions, as their searches may prove more actions useless.
        useless = [*self._goals(), *self._actions(checks.explained)]
        return [*lifted, *needed, *unread, *useless, *undeclared_reads(self._problem)]

    def _of_needed(self, fact: str) -> Iterator[Finding]:
        users = self._users[fact]
        unmet = [condition for condition in users if not self._reach.admits(fact, condition)]
        if fact in self._changed or (self._lost.schemas and self._lost.as_written.effects_on(fact)):
            for condition in unmet[:MOST_EXPLAINED]:
                if meant := self._chains.value_meant(fact, condition):
                    text = f"{phrase(fact, condition)} is needed by {listed(users[condition])}"
                    yield typo("error", fact, f"{text} but never set", meant)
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
            yield typo("error", fact, text, meant)
        elif unmet:
            yield Finding("warning", CauseKind.NEVER_SET, fact, f"{text}.")

    def _unread(self) -> Iterator[Finding]:
        things = {
            name for s in self._lost.schemas for names in s.choices.values() for name in names
        }
        for fact in dict.fromkeys([*self._reach.writers, *self._problem.state]):
            if fact.rpartition(".")[0] in things:
                continue
            writers = self._reach.writers.get(fact, [])
            is_used = fact in self._read or fact in self._outside
            if is_used or (writers and fact in self._problem.state):
                continue
            meant = self._chains.spelling.meant(fact)
            if meant in self._read and (writers or meant not in self._problem.state):
                setters = listed(
                    dict.fromkeys(_as_written(self._reach.actions[n]) for n, _ in writers)
                )
                text = f"{fact} is set by {setters or 'the start'}, but no condition tests it"
                yield typo("warning", fact, text, meant)

    def _goals(self) -> Iterator[Finding]:
        goals = self._problem.goals
        # A search cannot tell what may be changed from outside, or done with things left out.
        is_open = self._outside or self._domain.is_sample
        for number, goal in enumerate(goals):
            if number >= MOST_EXPLAINED:
                why = ["."] if self._reach.rules_out_goal(goal) else []
            elif is_open and not self._reach.rules_out_goal(goal):
                why = []
            else:
                work = MOST_WORK // min(len(goals), MOST_EXPLAINED)
                causes, _ = disprove(self._reach, self._chains, goal, work=work)
                why = [_because(title(goal), cause) for cause in causes]
            if why and self._domain.is_partial:
                text = f"{title(goal)} is out of reach with the targets that there are{why[0]}"
                yield Finding("warning", CauseKind.OUT_OF_REACH, goal.name, text)
            elif why:
                text = f"{title(goal)} is out of reach{why[0]}"
                yield Finding("error", CauseKind.OUT_OF_REACH, goal.name, text)

    def _actions(self, explained: set[str]) -> Iterator[Finding]:
        """A lifted action is reported once, and only if none of its bindings can run."""
        idle = [*((a.name, a.tag) for a in self._chains.unbound), *self._domain.idle]
        yield from (no_target(n, tag, self._domain.lifted.tag_meant(tag or "")) for n, tag in idle)
        actions, usable = self._reach.actions, self._reach.usable
        done = explained | {_as_written(actions[n]) for n in usable if actions[n].origin}
        by_name: dict[str, list[int]] = {}
        for index, name in enumerate(self._domain.names):
            if index not in usable and not (actions[index].origin and name in done):
                by_name.setdefault(name, []).append(index)
        dead: dict[int, int] = {}  # each with how many more it stands for
        for name, indices in by_name.items():
            if actions[indices[0]].origin:
                done.add(name)
                dead[indices[0]] = 0
            elif len(indices) > MOST_LISTED and actions[indices[0]].label != name:
                dead[indices[0]] = len(indices) - 1
            else:
                dead.update(dict.fromkeys(indices, 0))
        for number, (index, more) in enumerate(sorted(dead.items())):
            cause = next(self._chains.of_action(index), None) if number < MOST_EXPLAINED else None
            label, name = actions[index].label, _as_written(actions[index])
            why = _because(label, cause) if cause else "."
            why = f": {cause.text}" if cause and name != label else why
            why += f" Nor can it at {more:,} more targets." * bool(more)
            yield Finding("warning", CauseKind.NEVER_RUNS, name, f"{name} can never run{why}")
        for schema in self._lost.schemas:
            if schema.name not in done:
                done.add(schema.name)
                loss = self._lost.loss(schema)
                why = loss.text if loss else "no binding passes all of its conditions"
                text = f"{schema.name} can never run: {why}."
                yield Finding("warning", CauseKind.NEVER_RUNS, schema.name, text)


def _as_written(action: Action) -> str:
    return action.label if action.origin is None else action.origin.name


def _unlifted(conditions: Mapping[str, Condition]) -> dict[str, Condition]:
    return {
        fact: condition
        for fact, condition in conditions.items()
        if not isinstance(condition, SameAs) and not any(parameters_in(fact, condition))
    }


def _because(subject: str, cause: Cause) -> str:
    return f": it{cause.text.removeprefix(subject)}"
