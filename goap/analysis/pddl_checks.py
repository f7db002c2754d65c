"""Checking a PDDL task, with its actions reported as they are written and not for each binding."""

from collections import Counter
from collections.abc import Iterable

from goap.analysis.causes import CauseKind
from goap.analysis.checks import check
from goap.analysis.findings import CheckReport, Finding
from goap.pddl.translation import Translation


def check_pddl(translation: Translation, *, outside: Iterable[str] = ()) -> CheckReport:
    calls, findings = translation.calls, []
    usable = Counter(calls[action.name][0] for action in translation.problem.actions)
    examples: dict[str, str] = {}
    for finding in check(translation.problem, outside=outside).findings:
        if finding.kind is CauseKind.NEVER_RUNS:
            schema = calls[finding.subject][0]
            usable[schema] -= 1
            examples.setdefault(schema, f" For one, {finding.text}")
        else:
            findings.append(finding)
    for action in translation.source.actions:
        if not usable[action.name]:
            text = f"{action.name} can never run, or changes nothing, whatever its arguments."
            text += examples.get(action.name, "")
            findings.append(Finding("warning", CauseKind.NEVER_RUNS, action.name, text))
    return CheckReport(tuple(findings))
