"""Problem and domain files, and the reading and writing that the demos share."""

from typing import TYPE_CHECKING

from goap.errors import did_you_mean
from goap.files.checks import MAX_NAME, other_numbers, require, require_name, up_to, within
from goap.files.converter import structure
from goap.files.document import read_document
from goap.files.maps import inline_map
from goap.files.output import atomic_output, check_writable, text_output
from goap.files.problem import load_problem
from goap.startup import lazy_names
from goap.text import read_text

if TYPE_CHECKING:
    from goap.files.domain import Domain, load_domain
    from goap.files.pddl import load_pddl
    from goap.files.pddl_output import save_pddl
else:  # these need the agents and the PDDL reader, which are slow to import
    __getattr__, __dir__ = lazy_names(
        __name__, {"domain": "Domain load_domain", "pddl": "load_pddl", "pddl_output": "save_pddl"}
    )

__all__ = [
    "MAX_NAME",
    "Domain",
    "atomic_output",
    "check_writable",
    "did_you_mean",
    "inline_map",
    "load_domain",
    "load_pddl",
    "load_problem",
    "other_numbers",
    "read_document",
    "read_text",
    "require",
    "require_name",
    "save_pddl",
    "structure",
    "text_output",
    "up_to",
    "within",
]
