"""Reading a PDDL domain and task as a unified-planning problem."""

import warnings
from os import PathLike, fspath
from typing import Any

from goap.errors import InputError
from goap.pddl.s_expressions import parse
from goap.pddl.standard_form import Definition, standard_form
from goap.text import MEGABYTE, read_text

MAX_BYTES = MEGABYTE  # the parser is slow


def read(domain: str | PathLike[str], task: str | PathLike[str]) -> Any:
    definitions = _definition(domain, "domain"), _definition(task, "problem")
    texts = standard_form(*definitions)
    try:
        from unified_planning.environment import get_environment
        from unified_planning.exceptions import UPException
        from unified_planning.io import PDDLReader
    except ImportError:
        cause = "reading PDDL needs unified-planning; pip install 'goap-toolkit[pddl]'"
        raise InputError(cause) from None
    # PDDL lets a type, an object and an action share a name. The parser mixes up environments,
    # so it cannot be given one of its own.
    environment = get_environment()
    was_strict, environment.error_used_name = environment.error_used_name, False
    try:
        with warnings.catch_warnings(action="ignore"):
            problem = PDDLReader().parse_problem_string(*texts)
    except UPException as error:
        raise InputError(" ".join(str(error).split()), file=domain) from None
    except RecursionError:
        raise InputError("a condition is nested too deeply", file=domain) from None
    except ZeroDivisionError:
        raise InputError("a number is divided by zero", file=domain) from None
    finally:
        environment.error_used_name = was_strict
    problem.name = definitions[1].name
    return problem


def _definition(path: str | PathLike[str], kind: str) -> Definition:
    file = fspath(path)
    return Definition(parse(read_text(path, max_bytes=MAX_BYTES), file), kind, file)
