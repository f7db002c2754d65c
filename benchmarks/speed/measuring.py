"""Run engines in worker processes, and check every answer that they give."""

from __future__ import annotations

import json
import math
import os
import subprocess
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import attrs

from benchmarks.speed.engines import Answer
from benchmarks.speed.workloads import Workload
from goap import Problem, Reason, Step, load_problem

ROUNDS = 3
SHORT = 1.5
"""Seconds within which a round must end to be worth repeating."""
PYPERPLAN = ("lmcut", "bfs")


class WorkerFailed(Exception):
    """A worker ended without a report."""


@attrs.frozen
class Measurement:
    """One engine on one workload. If it was `stopped`, `seconds` is the limit."""

    engine: str
    seconds: float
    megabytes: float | None
    stopped: bool = False
    nodes: int | None = None
    faults: Counter[str] = attrs.field(factory=Counter)
    reason: str | None = None

    @property
    def right(self) -> bool:
        return not self.stopped and not self.faults


def fault_in(answer: Answer, problem: Problem, cheapest: float | None) -> str | None:
    """What is wrong with an answer, or None if it is a cheapest plan or a true "no plan"."""
    if answer["steps"] is None:
        return None if cheapest is None else "not found"
    actions = {action.name: action for action in problem.actions}
    taken = problem.replay(Step(actions[name], 0) for name in answer["steps"])
    if taken is None or not problem.goals[0].is_met(taken[-1][1] if taken else problem.state):
        return "invalid"
    cost = sum(step.cost for step, _ in taken)
    if not math.isclose(cost, answer.get("cost", cost)):
        return "mispriced"
    if cheapest is not None and math.isclose(cost, cheapest):
        return None
    return "dearer" if cheapest is not None and cost > cheapest else "cheaper than expected"


@attrs.frozen
class Bench:
    """The interpreter of each engine that is present, and the CPU seconds that a run may take."""

    interpreters: Mapping[str, str]
    limit: float

    def measure(self, engine: str, workload: Workload, limit: float | None = None) -> Measurement:
        job = {
            "engine": engine,
            "path": str(workload.path),
            "starts": workload.starts,
            "warm_up": workload.warm_up,
            "limit": limit or self.limit,
        }
        worker = subprocess.run(
            [self.interpreters[engine], str(Path(__file__).with_name("worker.py"))],
            input=json.dumps(job),
            capture_output=True,
            text=True,
            env={**os.environ, "PYTHONHASHSEED": "0"},  # pyperplan breaks ties by set order
        )
        if worker.returncode or not worker.stdout:
            cause = worker.stderr.strip().rpartition("\n")[2] or f"exit {worker.returncode}"
            raise WorkerFailed(f"{engine} failed on {workload.path}: {cause}")
        report = json.loads(worker.stdout.splitlines()[-1])
        if not report["outcomes"]:
            return Measurement(engine, report["seconds"], report["megabytes"], stopped=True)
        loaded = load_problem(workload.path)
        problems = [Problem(start, loaded.goals, loaded.actions) for start in workload.starts]
        faults = Counter[str]()
        for answers in report["outcomes"]:  # more than one only if repeats disagreed
            checks = zip(answers, problems, workload.costs, strict=True)
            faults |= Counter(filter(None, (fault_in(*check) for check in checks)))
        reason = answers[0].get("reason")
        return Measurement(
            engine,
            report["seconds"],
            report["megabytes"],
            nodes=sum(answer["nodes"] for answer in answers) if "nodes" in answers[0] else None,
            faults=faults,
            reason="proved unreachable" if reason == Reason.UNREACHABLE else reason,
        )

    def interleave(
        self, *entrants: tuple[str, Workload], first: list[Measurement] | None = None
    ) -> list[Measurement]:
        """Each entrant's best of a few rounds, or of one if that is long.

        `first` is a round that has been run already. A wrong answer in any round is kept.
        """
        best = first or [self.measure(*entrant) for entrant in entrants]
        if sum(found.seconds for found in best) < SHORT:
            for _ in range(ROUNDS - 1):
                best = [
                    min(old, self.measure(*entrant), key=lambda m: (not m.faults, m.seconds))
                    for old, entrant in zip(best, entrants, strict=True)
                ]
        return best

    def beside(self, peer: str, workload: Workload) -> tuple[Measurement, Measurement | None]:
        """Ours and the peer's, which is None if the peer is absent."""
        if peer not in self.interpreters:
            return self.interleave(("ours", workload))[0], None
        mine, theirs = self.interleave(("ours", workload), (peer, workload))
        return mine, theirs

    def beside_pyperplan(
        self, workload: Workload, *, favourite: str
    ) -> tuple[Measurement, Measurement | None]:
        """Ours and pyperplan's better set-up. The second is stopped once it has lost."""
        if favourite not in self.interpreters:
            return self.beside(favourite, workload)
        (other,) = set(PYPERPLAN) - {favourite}
        mine, best = self.measure("ours", workload), self.measure(favourite, workload)
        rival = self.measure(other, workload, best.seconds)
        if not rival.stopped:
            best = rival
        mine, best = self.interleave(
            ("ours", workload), (best.engine, workload), first=[mine, best]
        )
        return mine, best
