"""The apostrophe that keeps text as it is in a spreadsheet, and its removal on reading."""

import re

_NUMBER = re.compile(r"-?\d*\.?\d+(e[-+]\d+)?")
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")
_CONVERTED = re.compile(r"(?![1-9]\d{0,9}$)(\.?\d[\d\s.,:/%e+-]*|true|false)", re.IGNORECASE)
"""A spreadsheet saves "007" as 7 and "3-4" as a date, but a short whole number as it was."""
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b:?", re.IGNORECASE)


class Name(str):
    """A cell that is text even if it looks like a number, a date or a total."""


def escaped(cell: str) -> str:
    if isinstance(cell, Name):
        is_at_risk = _is_misread(cell.lstrip("'"))
    else:
        is_at_risk = bool(_FORMULA.match(cell.lstrip("'"))) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_at_risk else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_misread(cell.lstrip("'")) else cell


def is_remark(first_cell: str) -> bool:
    """Whether a row that starts so is a comment or a total, which readers skip."""
    return first_cell.startswith(("# ", "```")) or bool(_TOTAL.fullmatch(first_cell))


def _is_misread(text: str) -> bool:
    return bool(_FORMULA.match(text) or _CONVERTED.fullmatch(text)) or is_remark(text)
