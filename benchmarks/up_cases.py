"""Runs unified-planning's own checks on the engine, over the test cases that ship with it.

python -m benchmarks.up_cases [--timeout 3]
"""

import argparse
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

from unified_planning.environment import get_environment
from unified_planning.test.examples import get_example_problems

from goap.pddl.engine import GoapEngine


def python_cases(folder: Path) -> dict:
    """Those written in Python. The sub-packages' PDDL files are not distributed."""
    cases = dict(get_example_problems())
    for sort in ("classical", "numeric"):
        for module in iter_modules([folder / "builtin" / sort]):
            if not module.ispkg:
                source = import_module(f"up_test_cases.builtin.{sort}.{module.name}")
                found = source.get_test_cases()
                cases |= {f"{module.name}:{name}": case for name, case in found.items()}
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--timeout", type=float, default=3)
    timeout = parser.parse_args().timeout
    get_environment().factory.add_engine("goap", "goap.pddl.engine", "GoapEngine")
    folder = Path(find_spec("up_test_cases").origin).parent
    sys.path.append(str(folder))  # the report imports its neighbours by their bare names
    report, cases = import_module("up_test_cases.report"), python_cases(folder)
    ours = {name: case for name, case in cases.items() if GoapEngine.supports(case.problem.kind)}
    errors = report.report_oneshot(["goap"], ours, timeout, False)
    errors += report.report_anytime(["goap"], ours, timeout, False)
    print(f"\n{len(ours)} of {len(cases)} cases are of the declared kinds; {len(errors)} errors")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
