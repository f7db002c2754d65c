"""PDDL files."""

from os import PathLike

from goap.errors import InputError, ModelError
from goap.model import Problem
from goap.pddl.reader import read
from goap.pddl.translation import Translation, translate_supported


def load_pddl(domain: str | PathLike[str], task: str | PathLike[str]) -> Problem:
    """The ground problem of a PDDL domain and task. Needs the extra `pddl`."""
    return load_translation(domain, task).problem


def load_translation(domain: str | PathLike[str], task: str | PathLike[str]) -> Translation:
    source = read(domain, task)
    try:
        return translate_supported(source)
    except (InputError, ModelError) as error:
        raise InputError(str(error), file=task) from None
