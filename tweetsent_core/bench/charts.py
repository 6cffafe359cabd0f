"""A chart for each table of an experiment: scores, differences or a learning curve, with intervals."""

from math import log

from markupsafe import Markup

from tweetsent_core.bench.results import Score
from tweetsent_core.bench.spec import StudySpec
from tweetsent_core.bench.tables import SIZE_TITLES, grouped, row_name
from tweetsent_core.model.metrics import TITLES
from tweetsent_core.report.charts import Axis, Point, intervals, lines


def panel_chart(study: StudySpec, rows: list[Score]) -> Markup:
    metric = TITLES[study.metrics[0]]
    if study.over:
        ticks = {log(row.size): f"{row.size:,}" for row in rows if row.size}
        shown = dict(list(ticks.items())[:: -((len(ticks) + 4) // 5)])
        curves = {
            system: {at: _point(row, study) for at, row in zip(ticks, own, strict=True)}
            for system, own in grouped(rows, lambda row: row.system).items()
        }
        return lines(Axis(min(ticks), max(ticks), shown, SIZE_TITLES[study.over]), f"{metric}, %", curves)
    if study.kind == "ablation":
        return intervals(f"change in {metric}", [_point(row, study) for row in rows if row.without], 0)
    baseline = next(row.score for row in rows if row.baseline is None)
    return intervals(f"{metric}, %", [_point(row, study) for row in rows], baseline)


def _point(row: Score, study: StudySpec) -> Point:
    change = row.difference or 0, row.difference_low or 0, row.difference_high or 0
    verdict = "neutral" if not row.significant else "positive" if change[0] > 0 else "negative"
    figures = change if row.without else (row.score, row.low, row.high)
    return Point(*figures, row_name(row, study), verdict if row.baseline else "accent")
