"""Shows an experiment's results as tables and charts: in the terminal, CSV, Markdown and a page."""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from math import log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa
from markupsafe import Markup

from tweetsent_core.bench.results import ClassScore, DataFile, ExperimentResults, GridPoint, Overlap, Score
from tweetsent_core.bench.spec import StudySpec
from tweetsent_core.io.arrays import cell_text, text_table
from tweetsent_core.io.writers import write_table
from tweetsent_core.model.metrics import TITLES
from tweetsent_core.report.page import Axis, Point, intervals, lines, render

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
SIZE_TITLES = {"labels": "labelled posts", "pool": "pool posts"}
SOURCE_TITLES = {
    "labels": "supervised",
    "pool": "bootstrapped",
    "both": "labels and pool",
    "rules": "rules",
    "model": "fixed model",
}
PAGE, MARKDOWN, RECORD = "report.html", "report.md", "run.json"
ROW_TYPES = {"scores": Score, "classes": ClassScore, "grid": GridPoint, "overlap": Overlap, "files": DataFile}
RESULT_FILES = [PAGE, MARKDOWN, RECORD, *(f"{name}.csv" for name in ROW_TYPES)]
DECIMALS = 6


class Cell(NamedTuple):
    text: str
    detail: str = ""
    strong: bool = False


@dataclass
class Table:
    title: str
    headers: list[str]
    rows: list[list[Cell]]
    charted: Sequence[Score] = ()
    """For a study's table on one test set: the scores in its first metric."""

    def plain_rows(self) -> list[list[str]]:
        return [[f"{c.text} ({c.detail})" if c.detail else c.text for c in row] for row in self.rows]


@dataclass
class Section:
    name: str
    study: StudySpec
    method: str
    panels: list[Table]
    grids: list[Table]
    classes: list[Table]


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def sections(results: ExperimentResults) -> list[Section]:
    found = []
    for name, study in results.studies.items():
        scores = [row for row in results.scores if row.study == name]
        panels = [_panel(study, rows) for rows in grouped(scores, lambda row: (row.data, row.test)).values()]
        searches = grouped(
            (point for point in results.grid if point.study == name),
            lambda p: (p.data, p.system, p.without, p.size, p.seed, p.outer_fold),
        )
        grids = [_grid(points, results.settings.folds, study.repeats) for points in searches.values()]
        compared = (row for row in results.classes if row.study == name and study.kind == "compare")
        classes = [_by_class(rows) for rows in grouped(compared, lambda row: (row.data, row.test)).values()]
        found.append(Section(name, study, _method(study, scores, results), panels, grids, classes))
    return found


def row_name(row: Score, study: StudySpec) -> str:
    if row.without is None:
        return row.system
    return f"without {row.without}" if len(study.systems) == 1 else f"{row.system} without {row.without}"


def record_tables(results: ExperimentResults) -> list[Table]:
    """What it takes to trust the scores and to get them again."""
    overlap = [
        [o.data, o.test, *(f"{n:,}" for n in (o.test_posts, o.repeated, o.in_train, o.in_pool)), o.handling]
        for o in results.overlap
    ]
    files = [
        [f.file, f.data, f.role, f"{f.posts:,}", f"{f.left_out:,}", f.sha256[:16]] for f in results.files
    ]
    first, repeats = results.settings.seed, max(study.repeats for study in results.studies.values())
    seeds = f"{first} to {first + repeats - 1}" if repeats > 1 else str(first)
    overlap_headers = ["data", "test", "posts", "repeated", "also in train", "also in pool", "copies"]
    tables = (
        ("Overlap", overlap_headers, overlap),
        ("Data files", ["file", "data", "role", "posts", "left out", "SHA-256 begins"], files),
        ("Seeds and versions", ["name", "value"], [["seeds", seeds], *map(list, results.versions.items())]),
    )
    return [Table(title, headers, [list(map(Cell, row)) for row in rows]) for title, headers, rows in tables]


def _method(study: StudySpec, scores: Sequence[Score], results: ExperimentResults) -> str:
    level, tests = results.settings.confidence, sum(row.p is not None for row in scores)
    mean = f", the mean of {study.repeats} seeds" if study.repeats > 1 else ""
    text = f"Percentages{mean}, with {100 * level:g}% intervals from resampling the test posts."
    if not tests:
        return text
    against = f"'{study.baseline}'" if study.baseline else "the system with all its features"
    corrected = f", corrected for {tests} comparisons by Holm's method" if tests > 1 else ""
    return (
        f"{text} Differences are in {TITLES[study.metrics[0]]}, against {against}. "
        f"p is from a paired permutation test{corrected}. Above {1 - level:.3g}, a difference may be noise."
    )


def _panel(study: StudySpec, scores: list[Score]) -> Table:
    first = [row for row in scores if row.metric == study.metrics[0]]
    title = f"{first[0].data}, {first[0].test} ({first[0].test_posts:,} posts)"
    if study.over:
        sizes = grouped(scores, lambda row: row.size or 0)
        headers = [f"{row.system}, {TITLES[row.metric]}" for row in next(iter(sizes.values()))]
        rows = [[Cell(f"{size:,}"), *map(_score, line)] for size, line in sizes.items()]
        return Table(title, [SIZE_TITLES[study.over], *headers], rows, first)
    is_tested, rows = any(row.baseline for row in first), []
    for line in grouped(scores, lambda row: (row.system, row.without)).values():
        name = Cell(row_name(line[0], study), "" if line[0].without else SOURCE_TITLES[line[0].learned_from])
        rows.append([name, _score(line[0]), *(_test(line[0]) if is_tested else ()), *map(_score, line[1:])])
    main, *others = (TITLES[metric] for metric in study.metrics)
    headers = ["system", main, *(("difference", "p") if is_tested else ()), *others]
    return Table(title, headers, rows, first)


def _by_class(scores: list[ClassScore]) -> Table:
    systems = grouped(scores, lambda row: row.system)
    rows = [
        [
            Cell(label, f"{own[0].posts:,} posts"),
            *(Cell(f"{fmean(row.f1 for row in own if row.system == system):.1f}") for system in systems),
        ]
        for label, own in grouped(scores, lambda row: row.label).items()
    ]
    return Table(f"F1 by class on {scores[0].data}, {scores[0].test}", ["class", *systems], rows)


def _score(row: Score) -> Cell:
    return Cell(f"{row.score:.1f}", f"{row.low:.1f} to {row.high:.1f}")


def _test(row: Score) -> list[Cell]:
    if row.difference is None or row.p_adjusted is None:
        return [Cell("baseline"), Cell("")]
    interval, passed = f"{row.difference_low:+z.1f} to {row.difference_high:+z.1f}", bool(row.significant)
    verdict = "may be noise" if not passed else "better" if row.difference > 0 else "worse"
    p = "<0.001" if row.p_adjusted < 0.001 else f"{row.p_adjusted:.3f}"
    return [Cell(f"{row.difference:+z.1f}", interval, passed), Cell(p, verdict, passed)]


def _grid(points: list[GridPoint], folds: int, repeats: int) -> Table:
    first = points[0]
    details = [
        first.without and f"without {first.without}",
        first.size and f"{first.size:,} posts",
        repeats > 1 and f"seed {first.seed}",
        first.outer_fold and f"outer fold {first.outer_fold}",
    ]
    title = ", ".join([f"Grid for {first.system} on {first.data}", *map(str, filter(None, details))])
    rows = [
        [
            Cell(point.settings, "chosen" if point.chosen else "", point.chosen),
            Cell(f"{point.mean:.1f}", strong=point.chosen),
            Cell(f"{point.deviation:.1f}"),
        ]
        for point in sorted(points, key=lambda point: -point.mean)
    ]
    return Table(title, ["settings", f"{TITLES[first.metric]}, mean of {folds} folds", "deviation"], rows)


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
    values = change if row.without else (row.score, row.low, row.high)
    return Point(*values, row_name(row, study), verdict if row.baseline else "accent")


def write_results(results: ExperimentResults, folder: Path) -> None:
    # An empty table is written too, so that none is left over from an earlier run.
    for name, row_type in ROW_TYPES.items():
        write_table(folder / f"{name}.csv", _csv_table(row_type, getattr(results, name)))
    record = {
        key: value for key, value in asdict(results).items() if key not in ("scores", "classes", "grid")
    }
    shown = {"results": results, "sections": sections(results), "records": record_tables(results)}
    texts = {
        RECORD: json.dumps(record, indent=2, ensure_ascii=False, default=str),
        MARKDOWN: render("bench", "experiment.md.jinja", escaped=_escaped, **shown).rstrip(),
        PAGE: render("bench", "experiment.html.jinja", chart=panel_chart, **shown),
    }
    for name, text in texts.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8", errors="replace")


def _csv_table(row_type: type, rows: Sequence[Any]) -> pa.Table:
    def cell(value: Any) -> str | None:
        return cell_text(round(value, DECIMALS) if isinstance(value, float) else value)

    names = [field.name for field in fields(row_type) if field.name != "said"]
    columns = {name: [cell(getattr(row, name)) for row in rows] for name in names}
    for label in dict.fromkeys(label for row in rows for label in getattr(row, "said", ())):
        columns[f"said_{label}"] = [cell(row.said.get(label)) for row in rows]
    return text_table(columns)


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*`\[\]]|<(?!\d)|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
