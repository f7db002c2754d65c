"""An experiment's picture. The first varied key runs along the x axis; the rest make the lines."""

import math
import textwrap
import warnings
from collections.abc import Sequence
from os import PathLike
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goap.cli import printable
from goap.files import atomic_output
from shop_sim.experiment.summary import Estimate, Summary

_LONGEST_LABEL = 48
_TITLE_WIDTH = 48
_MOST_TICKS = 16
_MOST_LEGEND_ENTRIES = 20
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False}
_MARKERS = "osD^v<>"


def write_plot(summaries: Sequence[Summary], runs: int, path: str | PathLike[str]) -> None:
    # A user's names are not parsed as formulas, and may have letters that the font lacks.
    with rc_context(_PLAIN_TEXT), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        figure = draw(summaries, runs)
        with atomic_output(path) as draft:
            figure.savefig(draft, format="png", dpi=110)


def draw(summaries: Sequence[Summary], runs: int) -> Figure:
    figure = Figure(figsize=(10, 7), layout="constrained")
    title = f"Means of {runs} runs on shared seeds, with 95% intervals"
    figure.suptitle(title if runs > 1 else "One run of each variant")
    first = _label(summaries[0].variant.name)
    gains = [each.differences.get("profit", Estimate(0, None)) for each in summaries]
    panels = {
        "Profit": [each.means["profit"] for each in summaries],
        f"Profit above {first}, paired": gains,
        "Lost sales": [each.means["lost_sales"] for each in summaries],
        "Mean wait in the queue (s)": [each.means["mean_wait"] for each in summaries],
    }
    for number, (title, estimates) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(2, 2, number)
        # matplotlib's own wrapping reads `$` as a formula, whatever it has been told.
        axes.set_title(textwrap.fill(title, _TITLE_WIDTH), loc="left", fontsize=11)
        if estimates is gains:
            axes.axhline(0, color="0.4", linewidth=0.8)
        _draw_panel(axes, summaries, estimates)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if 1 < len(labels) <= _MOST_LEGEND_ENTRIES:
        columns = max(1, 100 // (max(map(len, labels)) + 8))
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _draw_panel(axes: Axes, summaries: Sequence[Summary], estimates: Sequence[Estimate]) -> None:
    key = next(iter(summaries[0].variant.choices), "")
    values = list(dict.fromkeys(each.variant.choices.get(key, "") for each in summaries))
    is_a_scale = all(map(_is_number, values))
    if is_a_scale:
        values.sort(key=float)
    lines: dict[str, list[tuple[int, Estimate]]] = {}
    for summary, estimate in zip(summaries, estimates, strict=True):
        choices = summary.variant.choices
        name = " ".join(f"{other}={value}" for other, value in choices.items() if other != key)
        lines.setdefault(name, []).append((values.index(choices.get(key, "")), estimate))
    for number, (name, points) in enumerate(lines.items()):
        points.sort(key=lambda point: point[0])
        offset = (number - (len(lines) - 1) / 2) * min(0.06, 0.5 / len(lines))
        axes.errorbar(
            [place + offset for place, _ in points],
            [estimate.mean for _, estimate in points],
            yerr=[estimate.margin or 0 for _, estimate in points],
            label=_label(name),
            marker=_MARKERS[number % len(_MARKERS)],
            linestyle="-" if is_a_scale else "none",
            capsize=3,
        )
    ticks = range(0, len(values), math.ceil(len(values) / _MOST_TICKS))
    labels = [_label(values[tick]) for tick in ticks]
    is_crowded = len(labels) * max(map(len, labels)) > 40
    axes.set_xticks(ticks, labels, rotation=30 * is_crowded, ha="right" if is_crowded else "center")
    axes.set_xlim(-0.5, len(values) - 0.5)
    axes.set_xlabel(_label(key))
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _label(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}"
