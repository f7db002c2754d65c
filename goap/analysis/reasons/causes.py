"""The runtime's short causes, as the trace records them, retold in plain words.

A cause that matches no pattern is the game's own, and is passed on as it was written.
"""

from __future__ import annotations

import re
from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress

from goap.agents import Agent
from goap.agents.deciding.no_plan_causes import Blockage
from goap.analysis.reasons.english import gerund, quoted, sentence, words_of
from goap.analysis.reasons.facts import FactClauses
from goap.analysis.reasons.phrases import Phrases
from goap.model import Reason

# A group's name says how it is worded: see `Causes._worded`.
_CHANGES = {
    r"start": "this is the first plan",
    r"(?P<done>.+) is met": "moved on after {done}",
    r"(?P<goal>.+) is unmet": "planned when the need to {goal} arose",
    r"(?P<aiming>.+) is more urgent": "changed course: {aiming} became more urgent",
    r"(?P<goal>.+) is no longer wanted": "changed course: there was no more need to {goal}",
    r"(?P<goal>.+) has changed": "planned again: what it takes to {goal} changed",
    r"the plan did not meet (?P<goal>.+)": "planned again: the last plan was not enough to {goal}",
    r"(?P<doing>.+?) stopped: (?P<cause>.+)": "had to stop {doing}: {cause}",
    r"the plan (no longer works|can no longer be done)": "planned again: the old plan fell through",
    r"(?P<doing>.+) can no longer be done": "planned again: {doing} was no longer possible",
    r"a cheaper way opened|the search found a cheaper plan": "changed plan: a better way turned up",
    r"a way may have opened|a second look": "planned again: something changed that might help",
    r"it cannot catch up with (?P<thing>.+)": "gave up the chase: {thing} is too quick",
    r"it saw (?P<thing>.+)": "planned again on seeing {thing}",
    r"it heard of (?P<thing>.+)": "planned again on hearing of {thing}",
    r"(?P<name>.+) turned critical": "planned again: {name} became critical",
    r"the ground changed": "planned again: the map changed",
    r"asked to reconsider": "planned again, as the game asked",
}
_CLAUSES = {
    r"(?P<thing>.+) is no longer on offer": "{thing} is no longer available",
    r"it waited too long": "the wait was too long",
    r"its when= check (no longer holds|refuses.*)": "the conditions are not right for it",
    r"it is cooling down after a failure at (?P<thing>.+)": "it has just failed at {thing}",
    r"it is cooling down after a failure": "it has just failed",
    r"its targets\(\) offers no (?P<name>.+) for that": "no {name} will do",
    r"no (?P<name>.+) was to be had when it last planned": "no {name} is free",
    r"no target has the tag '(?P<name>.+)'": "there is no {name}",
    r"(?P<thing>.+) is behind a door .+": "{thing} is behind a shut door",
    r"(?P<thing>[^,]+?) is reserved by (?P<rest>(?:(?! is ).)+)": "{rest} has claimed {thing}",
    r"(?P<thing>[^,]+?) is reserved for [^,]+ turn": "someone else is next in turn for {thing}",
    r".+ is reserved .+ is reserved .+|.+ is reserved .+ more": "others have claimed them all",
    r"(?!it )(?P<thing>.+) is (?P<rest>gone|taken|out of reach)": "{thing} is {rest}",
    r"no (?P<name>\S+) .*has, or can be given, .+": "no {name} will do",
    r".+ and no (?P<name>\S+) .*has that .+": "no {name} will do",
    r"no (?P<name>\S+) .*has a .+ that is the same as .+": "no {name} will do",
    r"it needs.+; (?P<doing>.+) would help, but (?P<cause>.+)": "that means {doing}, and {cause}",
    r"it needs (?:not )?(?P<fact>.+?)(?: (?:=|at|more|less|not) .+)?, and no .+": "{fact}",
    r"interrupted": "the game interrupted it",
}
_FACT_CHANGED = re.compile(r"(.+) (?:changed from .+ to|must now be .+, but is) (.+)", re.DOTALL)
_ENDINGS = {
    Reason.BUDGET: "The search for a plan took too long.",
    Reason.GAVE_UP: "The planner gave up.",
    Reason.UNREACHABLE: "No order of actions would change that.",
}


class Causes:
    def __init__(self, agent: Agent, facts: FactClauses, phrases: Phrases) -> None:
        self._agent, self._facts, self._phrases = agent, facts, phrases

    def change(self, why: str) -> str:
        """Why the agent last planned."""
        return sentence(self._retold(why, _CHANGES) or f"planned again: {self._clause(why)}")

    def blocked(self, claim: str, blockage: Blockage, reason: Reason) -> str:
        """`claim`, then what is lacking and why nothing supplies it."""
        lack = blockage.lack and self._facts.lacking(*blockage.lack)
        if blockage.excuse is None:
            ending = _ENDINGS[reason]
            if blockage.is_proved:
                ending = f"Nothing that {self._agent.name} can do would change that."
            return f"{sentence(claim, lack)} {ending}"
        match = re.fullmatch(r"(.+?) (would|might) help, but (.+)", blockage.excuse, re.DOTALL)
        if match is None:
            return sentence(claim, self._clause(blockage.excuse))
        helper = self._phrases.mention_of_label(match[1])
        excuse = f"{self._phrases.doing(helper)} {match[2]} help, but {self._clause(match[3])}"
        # A game's own phrase says more than the name of a fact, and so does any but a truth.
        is_truth = blockage.lack is not None and blockage.lack[1].kind is bool
        if not is_truth or self._phrases.of_task(helper, "phrase"):
            return sentence(claim, excuse)
        return f"{sentence(claim, lack)} {sentence(excuse)}"

    def _clause(self, cause: str) -> str:
        if changed := _FACT_CHANGED.fullmatch(cause):  # it may have changed back since
            with suppress(ValueError, SyntaxError):
                return self._facts.stating(changed[1], literal_eval(changed[2]))
        return self._retold(cause, _CLAUSES) or cause

    def _retold(self, cause: str, table: Mapping[str, str]) -> str | None:
        for pattern, retelling in table.items():
            if match := re.fullmatch(pattern, cause, re.DOTALL):
                parts = {kind: self._worded(kind, text) for kind, text in match.groupdict().items()}
                if None not in parts.values():
                    return retelling.format_map(parts)
        return None

    def _worded(self, kind: str, text: str) -> str | None:
        """None if the text is not of that kind after all."""
        phrases = self._phrases
        match kind:
            case "goal" | "aiming" | "done":
                return self._goal(kind, text)
            case "doing":
                return phrases.doing(phrases.mention_of_label(text))
            case "cause":
                return self._clause(text)
            case "thing":
                return self._facts.thing(text)
            case "fact":
                state = self._agent.introspect().state
                is_fact = text in state or state.kinds.of(text) or "." in text
                return self._facts.stating(text, state[text]) if is_fact else None
            case "name":
                return words_of(text)
        return text

    def _goal(self, kind: str, name: str) -> str:
        """It may have been removed since."""
        goals = self._agent.goals
        phrase = self._phrases.of_goal(goals[name], "phrase") if name in goals else None
        if kind == "goal":
            return phrase or f"pursue {quoted(name)}"
        if phrase:
            return gerund(phrase)
        return f"reaching the goal {quoted(name)}" if kind == "done" else f"the goal {quoted(name)}"
