"""Shows an experiment's results as tables and charts: in the terminal, CSV, Markdown and a page."""

import json
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from math import log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa
from markupsafe import Markup

from tweetsent_core.bench.results import (
    Annotation,
    ClassScore,
    DataFile,
    ExperimentResults,
    Failure,
    GridPoint,
    Lead,
    Overlap,
    Score,
)
from tweetsent_core.bench.spec import StudySpec
from tweetsent_core.io.arrays import cell_text, text_table
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.writers import write_table
from tweetsent_core.model.metrics import TITLES
from tweetsent_core.report import Axis, Point, intervals, lines, render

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
PAGE, MARKDOWN, LATEX = "report.html", "report.md", "tables.tex"
RECORD, PREDICTIONS = "run.json", "predictions.csv"
ROW_TYPES = {"scores": Score, "classes": ClassScore, "grid": GridPoint, "overlap": Overlap, "files": DataFile}
ROW_TYPES |= {"leads": Lead, "agreement": Annotation}
RESULT_FILES = [PAGE, MARKDOWN, LATEX, RECORD, PREDICTIONS, *(f"{name}.csv" for name in ROW_TYPES)]
DECIMALS = 6
# In braces, a bracket or a star that starts a row is not read as part of the line break before it.
LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {mark: f"${mark}$" for mark in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {mark: f"$\\{unicodedata.name(mark).split()[-1].lower()}$" for mark in "αβγδεζηθικμνξπρστυφχψω"}
    | {mark: f"$\\{unicodedata.name(mark).split()[-1].title()}$" for mark in "ΓΔΘΞΠΣΦΨΩ"}
    | {"λ": r"$\lambda$", "Λ": r"$\Lambda$"}
)
# Without a package, pdfLaTeX stops at these.
NOT_IN_LATEX = re.compile(r"[^ -~¡¿°±×÷À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčĞğİıŁłŃńŒœŘřŚśŞşŠšŹ-ž–—‘’“”…]")


class Cell(NamedTuple):
    text: str
    detail: str = ""
    strong: bool = False


FAILED = Cell("failed")


@dataclass
class Table:
    title: str
    headers: list[str]
    rows: list[list[Cell]]
    charted: Sequence[Score] = ()
    """For a study's table on one test set: the scores in its first metric."""
    remarks: Sequence[str] = ()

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
        lines: list[Score | Failure] = [*scores, *(row for row in results.failures if row.study == name)]
        panels = [_panel(results, rows) for rows in grouped(lines, lambda row: (row.data, row.test)).values()]
        searches = grouped(
            (point for point in results.grid if point.study == name),
            lambda p: (p.data, p.system, p.without, p.size, p.seed, p.outer_fold),
        )
        grids = [_grid(points, results.settings.folds, study.repeats) for points in searches.values()]
        compared = (row for row in results.classes if row.study == name and study.kind == "compare")
        classes = [_by_class(rows) for rows in grouped(compared, lambda row: (row.data, row.test)).values()]
        found.append(Section(name, study, _method(study, scores, results), panels, grids, classes))
    return found


def row_name(row: Score | Failure, study: StudySpec) -> str:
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


def _panel(results: ExperimentResults, found: list[Score | Failure]) -> Table:
    name, data, test = place = found[0].study, found[0].data, found[0].test
    study, failed = results.studies[name], [row for row in found if isinstance(row, Failure)]
    scores = [row for row in found if isinstance(row, Score)]
    first = [row for row in scores if row.metric == study.metrics[0]]
    posts = next(each.test_posts for each in results.overlap if (each.data, each.test) == (data, test))
    remarks = [_lead(lead) for lead in results.leads if (lead.study, lead.data, lead.test) == place]
    if study.over:
        cells = {(row.size, row.system, row.metric): _score(row) for row in scores}
        columns = [(system, metric) for system in study.systems for metric in study.metrics]
        headers = [SIZE_TITLES[study.over], *(f"{system}, {TITLES[metric]}" for system, metric in columns)]
        rows = [
            [Cell(f"{size:,}"), *(cells.get((size, *column), FAILED) for column in columns)]
            for size in sorted({row.size or 0 for row in found})
        ]
    else:
        is_tested, rows = any(row.baseline for row in first), []
        main, *others = (TITLES[metric] for metric in study.metrics)
        headers = ["system", main, *(("difference", "p") if is_tested else ()), *others]
        for row, *rest in grouped(scores, lambda row: (row.system, row.without)).values():
            source = "" if row.without else SOURCE_TITLES.get(row.learned_from, row.learned_from)
            tested = _test(row, not row.without) if is_tested else []
            rows.append([Cell(row_name(row, study), source), _score(row), *tested, *map(_score, rest)])
        rows += ([Cell(row_name(row, study)), FAILED, *[Cell("")] * (len(headers) - 2)] for row in failed)
    return Table(f"{data}, {test} ({posts:,} posts)", headers, rows, first, remarks)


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


def _test(row: Score, is_baseline: bool) -> list[Cell]:
    if row.difference is None or row.p_adjusted is None:
        return [Cell("baseline" if is_baseline else ""), Cell("")]
    interval, passed = f"{row.difference_low:+z.1f} to {row.difference_high:+z.1f}", bool(row.significant)
    verdict = "may be noise" if not passed else "better" if row.difference > 0 else "worse"
    return [Cell(f"{row.difference:+z.1f}", interval, passed), Cell(_p(row.p_adjusted), verdict, passed)]


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _lead(lead: Lead) -> str:
    verdict = "beats" if lead.significant else "is not shown to beat"
    corrected = f", corrected for all {lead.pairs:,} pairs of systems in the study" * (lead.pairs > 1)
    return (
        f"The best, '{lead.best}', {verdict} the second, '{lead.second}': {lead.difference:+z.1f} "
        f"({lead.difference_low:+z.1f} to {lead.difference_high:+z.1f}), p {_p(lead.p_adjusted)}{corrected}."
    )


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
        ticks = {log(size): f"{size:,}" for size in sorted(row.size for row in rows if row.size)}
        shown = dict(list(ticks.items())[:: -((len(ticks) + 4) // 5)])
        curves = {
            system: {log(row.size): _point(row, study) for row in own if row.size}
            for system, own in grouped(rows, lambda row: row.system).items()
        }
        return lines(Axis(min(ticks), max(ticks), shown, SIZE_TITLES[study.over]), f"{metric}, %", curves)
    if study.kind == "ablation" and (tested := [_point(row, study) for row in rows if row.baseline]):
        return intervals(f"change in {metric}", tested, 0)
    baseline = next(row.score for row in rows if row.baseline is None)
    return intervals(f"{metric}, %", [_point(row, study) for row in rows], baseline)


def _point(row: Score, study: StudySpec) -> Point:
    change = row.difference or 0, row.difference_low or 0, row.difference_high or 0
    verdict = "neutral" if not row.significant else "positive" if change[0] > 0 else "negative"
    values = change if row.without and row.baseline else (row.score, row.low, row.high)
    return Point(*values, row_name(row, study), verdict if row.baseline else "accent")


def write_results(results: ExperimentResults, folder: Path) -> None:
    # An empty table is written too, so that none is left over from an earlier run.
    for name, row_type in ROW_TYPES.items():
        names = [field.name for field in fields(row_type) if field.name != "said"]
        rows = list(map(_cells, getattr(results, name)))
        if row_type is Score:
            names, rows = [*names, "failure"], [*rows, *map(vars, results.failures)]
        write_table(folder / f"{name}.csv", _csv_table(names, rows))
    write_table(folder / PREDICTIONS, _csv_table([], results.predictions))
    record = asdict(replace(results, predictions=[]))
    record = {key: record[key] for key in record if key not in ("scores", "classes", "grid", "predictions")}
    shown = {"results": results, "sections": sections(results), "records": record_tables(results)}
    texts = {
        RECORD: json.dumps(record, indent=2, ensure_ascii=False, default=str),
        MARKDOWN: render("bench", "experiment.md.jinja", escaped=_escaped, **shown).rstrip(),
        LATEX: render("bench", "experiment.tex.jinja", escaped=_latex, **shown).rstrip(),
        PAGE: render("bench", "experiment.html.jinja", chart=panel_chart, **shown),
    }
    for name, text in texts.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8", errors="replace")


def _csv_table(names: list[str], rows: list[dict[str, Any]]) -> pa.Table:
    """It has the columns `names`, even with no rows, and any others that the rows have."""

    def cell(value: Any) -> str | None:
        return cell_text(round(value, DECIMALS) if isinstance(value, float) else value)

    names = list(dict.fromkeys([*names, *(name for row in rows for name in row)]))
    return text_table({name: [cell(row.get(name)) for row in rows] for name in names})


def _cells(row: object) -> dict[str, Any]:
    cells = dict(vars(row))
    said = cells.pop("said", {})
    return cells | {f"said_{label}": count for label, count in said.items()}


def _latex(text: str) -> str:
    escaped = " ".join(unicodedata.normalize("NFC", printable(text)).split()).translate(LATEX_ESCAPES)
    escaped = NOT_IN_LATEX.sub(lambda found: f"(U+{ord(found[0]):04X})", escaped)
    return re.sub(r"(?<!\S)'", "`", re.sub(r"(?<!\w)-(?=\d)", "$-$", escaped)).replace("--", "-{}-")


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*`\[\]]|<(?!\d)|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
