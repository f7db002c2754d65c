"""What a check of a domain reports."""

from typing import Literal

import attrs

from goap.analysis.causes import CauseKind
from goap.model.wording import counted

Severity = Literal["error", "warning"]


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


def typo(severity: Severity, fact: str, text: str, meant: str | None) -> Finding:
    return Finding(severity, CauseKind.TYPO, fact, f"{text}; did you mean {meant}?", meant)


def no_target(
    name: str, tag: str | None, meant: str | None, trouble: str = "cannot run"
) -> Finding:
    ending = "." if meant is None else f"; did you mean {meant}?"
    text = f"{name} {trouble} while no target has the tag {tag!r}{ending}"
    return Finding("warning", CauseKind.NO_TARGET, name, text, meant)
