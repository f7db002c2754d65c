"""Problem files, and the reading and writing that the demos share."""

from goap.files.document import read_document
from goap.files.output import atomic_output, check_writable
from goap.files.problem import load_problem
from goap.files.settings import structure

__all__ = ["atomic_output", "check_writable", "load_problem", "read_document", "structure"]
