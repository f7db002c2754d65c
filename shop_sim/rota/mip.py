"""A mixed-integer program, and its solution by HiGHS."""

import math
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from goap import GoapError, InputError

MAX_NODES = 200
"""A limit in nodes, unlike one in seconds, gives the same answer on a busy machine."""
NEAR_ENOUGH = 3
"""How many gaps above the relaxation's cost a first solution may be. A plain choice."""
_NOTHING = 1e-6


def import_highs() -> Any:
    try:
        return import_module("highspy")
    except ImportError:
        raise InputError("a rota needs HiGHS; pip install 'goap-toolkit[rota]'") from None


class Program:
    """Minimises the cost of variables that are at least 0. Rows and variables are numbered."""

    def __init__(self) -> None:
        self._row_bounds: list[tuple[float, float]] = []
        self._costs: list[float] = []
        self._limits: list[float] = []
        self._is_whole: list[bool] = []
        self._starts, self._rows = [0], list[int]()
        self._weights: list[float] = []

    def add_row(self, *, at_least: float = -math.inf, at_most: float = math.inf) -> int:
        self._row_bounds.append((at_least, at_most))
        return len(self._row_bounds) - 1

    def add_variable(
        self,
        cost: float,
        weights: Iterable[tuple[int, float]],
        *,
        at_most: float = math.inf,
        is_whole: bool = True,
    ) -> int:
        """`weights` pairs each row that it counts in with its coefficient there."""
        for row, weight in weights:
            self._rows.append(row)
            self._weights.append(weight)
        self._starts.append(len(self._rows))
        self._costs.append(cost)
        self._limits.append(at_most)
        self._is_whole.append(is_whole)
        return len(self._costs) - 1

    def solve(self, gap: float, families: Iterable[Sequence[int]] = ()) -> list[int]:
        """The variables' values, rounded. The search may stop within `gap` of the least cost.

        `families` are sets of like variables that may all be 0. Those that the linear relaxation
        does not use are left out at first. They are brought back unless the solution is within
        `NEAR_ENOUGH` gaps of the relaxation, and so of the least cost.
        """
        if not self._costs:
            return []
        start = None
        if families := list(families):
            relaxed = self._run(gap, self._limits, is_relaxed=True)
            limits = self._limits.copy()
            for family in families:
                if all(relaxed[variable] < _NOTHING for variable in family):
                    for variable in family:
                        limits[variable] = 0
            start = self._run(gap, limits)
            if self._cost_of(start) <= self._cost_of(relaxed) + NEAR_ENOUGH * gap:
                return list(map(round, start))
        return list(map(round, self._run(gap, self._limits, start=start)))

    def _cost_of(self, values: Sequence[float]) -> float:
        return sum(cost * value for cost, value in zip(self._costs, values, strict=True))

    def _run(
        self,
        gap: float,
        limits: Sequence[float],
        *,
        is_relaxed: bool = False,
        start: Sequence[float] | None = None,
    ) -> list[float]:
        highspy = import_highs()
        highs = highspy.Highs()
        options = {
            "output_flag": False,
            "parallel": "off",
            "solve_relaxation": is_relaxed,
            "mip_rel_gap": 0.0,
            "mip_abs_gap": float(gap),
            "mip_max_nodes": MAX_NODES,
        }
        for name, value in options.items():
            highs.setOptionValue(name, value)
        highs.passModel(self._as_lp(highspy, limits))
        if start is not None:
            known = highspy.HighsSolution()
            known.col_value = start
            highs.setSolution(known)
        highs.run()
        solution = highs.getSolution()
        if not solution.value_valid:
            status = highs.modelStatusToString(highs.getModelStatus())
            raise GoapError(f"HiGHS found no way to cover the need ({status})")
        return list(solution.col_value)

    def _as_lp(self, highspy: Any, limits: Sequence[float]) -> Any:
        lp, kinds = highspy.HighsLp(), highspy.HighsVarType
        lp.num_col_, lp.num_row_ = len(self._costs), len(self._row_bounds)
        lp.col_cost_, lp.col_lower_, lp.col_upper_ = self._costs, [0] * lp.num_col_, limits
        lp.row_lower_ = [lower for lower, _ in self._row_bounds]
        lp.row_upper_ = [upper for _, upper in self._row_bounds]
        lp.integrality_ = [kinds.kInteger if each else kinds.kContinuous for each in self._is_whole]
        matrix = lp.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kColwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._rows, self._weights
        return lp
