"""Writes an experiment's results: CSV files, a record of the run, Markdown and a page."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import pyarrow as pa

from tweetsent_core.bench.charts import panel_chart
from tweetsent_core.bench.results import ClassScore, DataFile, ExperimentResults, GridPoint, Overlap, Score
from tweetsent_core.bench.tables import record_tables, sections
from tweetsent_core.io.arrays import cell_text, text_table
from tweetsent_core.io.writers import write_table
from tweetsent_core.report.page import render

PAGE, MARKDOWN, RECORD = "report.html", "report.md", "run.json"
ROW_TYPES = {"scores": Score, "classes": ClassScore, "grid": GridPoint, "overlap": Overlap, "files": DataFile}
RESULT_FILES = [PAGE, MARKDOWN, RECORD, *(f"{name}.csv" for name in ROW_TYPES)]
DECIMALS = 6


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
