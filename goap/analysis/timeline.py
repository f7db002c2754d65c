"""A trace's events in words."""

import json
from collections.abc import Mapping
from string import Formatter
from typing import Any

_LONGEST_VALUE = 300
_COMMON_KEYS = ("t", "agent", "event")

# A part is left out if the event lacks a key that it names.
_PHRASES = {
    "plan": ("plans", " {goal}", ": {steps}", " (cost {cost})", "; why: {why}"),
    "no_plan": ("finds no plan", " for {goal}", ": {reason}", "; {cause}"),
    "start": ("starts", " {action}", "({target})"),
    "finish": ("finishes", " {action}", "({target})"),
    "abort": ("aborts", " {action}", "({target})", ": {cause}"),
    "see": ("sees", " {target}", " ({tag})"),
    "hear": ("hears", " of {target}", " ({tag})", " from {teller}"),
    "order": ("is ordered", " to {goal}", " (worth {worth})", ": {why}"),
    "lead": ("takes the lead", " of {team}", " after {after}"),
    "meddle": ("meddling", ": {what}"),
    "end": ("the run ends",),
}


def clock(seconds: float) -> str:
    """Like 2:05.3, or 1:02:05.3 from an hour on."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{tenths / 10:04.1f}"


def describe(event: Mapping[str, Any]) -> str:
    """What happened and why. Kinds and keys that it has no words for are shown as they are."""
    kind, words = event["event"], ""
    rest = {key: value for key, value in event.items() if key not in _COMMON_KEYS}
    if kind in ("start", "finish", "abort"):
        rest.pop("at", None)
        if isinstance(params := rest.get("params"), dict) and params:
            bound = [
                f"{plainly(name)}={plainly(each)}" for name, each in rest.pop("params").items()
            ]
            target = [] if rest.get("target") is None else [plainly(rest["target"])]
            rest["target"] = plainly(", ".join([*target, *bound]))
    if kind == "plan" and isinstance(rest.get("steps"), list):
        rest["steps"] = " > ".join(map(plainly, rest["steps"])) or "no steps"
    for part in _PHRASES.get(kind, ()):
        key = next(iter(Formatter().parse(part)))[1]
        if key is None:
            words += part
        elif (value := rest.pop(key, None)) is not None:
            words += part.format_map({key: value if isinstance(value, str) else plainly(value)})
    extras = (f"{plainly(key)}={plainly(value)}" for key, value in rest.items())
    return " ".join((words or plainly(kind), *extras))


def plainly(value: object) -> str:
    """Any value from a trace, as text of a bounded length."""
    try:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return "..."
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
