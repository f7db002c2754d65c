"""A file of finished runs, one JSON line each, from which an experiment resumes."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from goap import InputError
from goap.files import check_writable
from shop_sim.experiment.variants import Variant

Report = dict[str, Any]

_LINE_START = '{"run": "'


def run_key(variant: Variant, seed: int, code: object) -> str:
    """A digest of everything that decides a run. The order of the products is part of that."""
    identity = [code, variant.settings.as_data(), variant.planner, variant.plugins, seed]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


class Journal:
    """Reports by `run_key`. With no path they are only held in memory."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.reports: dict[str, Report] = {}
        self.path = None if path is None else Path(path)
        self._is_mid_line = False
        if path is not None:
            check_writable(path)
            if Path(path).is_file():
                self._read(Path(path))

    def _read(self, path: Path) -> None:
        try:
            content = path.read_text("utf-8-sig", errors="backslashreplace")
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", file=path) from None
        lines = content.strip().splitlines()
        if lines and not _LINE_START.startswith(lines[0][: len(_LINE_START)]):
            raise InputError("this is not an experiment's journal; choose another name", file=path)
        self._is_mid_line = bool(content) and not content.endswith("\n")
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):  # cut off, so its run is done again
                entry = json.loads(line)
                self.reports[entry["run"]] = dict(entry["report"])

    def add(self, key: str, report: Report) -> None:
        if self.path is not None:
            line = "\n" * self._is_mid_line + json.dumps({"run": key, "report": report}) + "\n"
            try:
                with self.path.open("ab") as file:
                    file.write(line.encode())
            except OSError as error:
                raise InputError(f"cannot be written ({error.strerror})", file=self.path) from None
            self._is_mid_line = False
        self.reports[key] = report
