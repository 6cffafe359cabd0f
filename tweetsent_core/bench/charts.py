"""A chart for each table of an experiment: scores, differences or a learning curve, with intervals."""

import textwrap
import warnings
from itertools import cycle
from typing import Any

from markupsafe import Markup

from tweetsent_core.bench.metrics import TITLES
from tweetsent_core.bench.results import Score
from tweetsent_core.bench.spec import StudySpec
from tweetsent_core.bench.tables import SIZE_TITLES, grouped, row_name
from tweetsent_core.report.charts import ACCENT, COLOURS, chart

# Narrow, so that the text can still be read on a phone.
WIDTH = 4.0
NAME_WIDTH = 24
LINE_COLOURS = (ACCENT, COLOURS["negative"], COLOURS["positive"], "#9c36b5", "#b08900", COLOURS["neutral"])


def panel_chart(study: StudySpec, scores: list[Score]) -> Markup:
    rows = [row for row in scores if row.without] if study.kind == "ablation" else scores
    height = 2.7 + 0.22 * len(study.systems) if study.over else 0.7 + 0.36 * len(rows)
    with warnings.catch_warnings():
        # The browser draws the text, so a letter that matplotlib's font lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with chart(WIDTH, height) as drawn:
            (_curve if study.over else _intervals)(drawn.axes, study, rows)
    return drawn.svg


def _intervals(axes: Any, study: StudySpec, rows: list[Score]) -> None:
    is_ablation, metric = study.kind == "ablation", TITLES[study.metrics[0]]
    for place, row in enumerate(rows):
        value, low, high = row.score, row.low, row.high
        if is_ablation:
            value, low, high = row.difference or 0, row.difference_low or 0, row.difference_high or 0
        elif row.baseline is None:
            axes.axvline(value, color=COLOURS["neutral"], linestyle="--", linewidth=1)
        axes.hlines(place, low, high, color=_colour(row), linewidth=2)
        axes.plot(value, place, "o", color=_colour(row))
    if is_ablation:
        axes.axvline(0, color=COLOURS["neutral"], linestyle="--", linewidth=1)
    names = [textwrap.fill(row_name(row, study), NAME_WIDTH, max_lines=2, placeholder="…") for row in rows]
    axes.set_yticks(range(len(rows)), names)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"change in {metric}" if is_ablation else f"{metric}, %")
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", visible=False)


def _colour(row: Score) -> str:
    if row.baseline is None:
        return ACCENT
    if not row.significant:
        return COLOURS["neutral"]
    return COLOURS["positive" if (row.difference or 0) > 0 else "negative"]


def _curve(axes: Any, study: StudySpec, rows: list[Score]) -> None:
    systems, lines = grouped(rows, lambda row: row.system), []
    for points, colour, marker in zip(systems.values(), cycle(LINE_COLOURS), cycle("os^Dv")):
        sizes = [row.size for row in points]
        lines += axes.plot(sizes, [row.score for row in points], marker=marker, markersize=4, color=colour)
        bounds = [row.low for row in points], [row.high for row in points]
        axes.fill_between(sizes, *bounds, color=colour, alpha=0.12, linewidth=0)
    axes.set(xscale="log", xlabel=SIZE_TITLES[str(study.over)], ylabel=f"{TITLES[study.metrics[0]]}, %")
    ticks = sizes[:: -((len(sizes) + 4) // 5)]
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.minorticks_off()
    names = [textwrap.shorten(name, 2 * NAME_WIDTH, placeholder="…") for name in systems]
    axes.figure.legend(lines, names, loc="outside lower center")
