import csv
import io
import json
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from tweetsent_core.errors import OutputError, UsageError
from tweetsent_core.io.terminal import printable
from tweetsent_core.io.writers import table_writer, with_columns, write_table
from tweetsent_core.reading import read_all

FORMULAS = [
    "=1+1", " =A1", '=HYPERLINK("http://example.org")', "@SUM(1,2)", "+SUM(A1)", "-2+3", "-A1", '+"a"&B2',
    "+cmd|' /C calc'!A0", "\t=1", "@a\nSUM(1)",
]  # fmt: skip
ORDINARY = [
    "@name hello", "@name late again :( (really)", "@a b | wow!", "-1", "-1.5e-3", "+62 812", "-_-",
    "- nice day", "+1 agreed", "a=b", "=",
]  # fmt: skip


def test_csv_quotes_only_where_needed(tmp_path):
    table = pa.table({"text": ["plain", 'a,"b"\nc', None], "n": [1, None, -3]})
    with table_writer(tmp_path / "out.csv") as writer:
        writer.write(with_columns(table, {"p": np.array([0.1234, np.nan, 1.0]), "lang": ["id", None, ""]}))
    assert (
        tmp_path / "out.csv"
    ).read_bytes() == b'text,n,p,lang\nplain,1,0.1234,id\n"a,""b""\nc",,,\n,-3,1,\n'


def test_formulas_stay_text(tmp_path):
    table = pa.table({"=text": FORMULAS + ORDINARY})
    write_table(tmp_path / "out.csv", table)
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [cell for [cell] in csv.reader(file)] == ["'=text", *(f"'{f}" for f in FORMULAS), *ORDINARY]
    write_table(tmp_path / "out.xlsx", table)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (v, "s") for v in ["=text", *FORMULAS, *ORDINARY]
    ]


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.csv.gz", "o.jsonl", "o.parquet", "O.XLSX"])
def test_long_ids_survive_every_format(tmp_path, name):
    with table_writer(tmp_path / name) as writer:
        writer.write(pa.table({"id": [1900000000000000001], "text": ["NaN"]}))
        writer.write(pa.table({"id": [2], "text": ["404"]}))
    batch = read_all([tmp_path / name])
    assert (batch.column("id"), batch.texts) == (["1900000000000000001", "2"], ["NaN", "404"])


def test_a_workbook_keeps_each_kind_of_value(tmp_path):
    at, zoned = datetime(2026, 1, 2, 3, 4, 5), datetime(2026, 1, 2, tzinfo=UTC)
    row = {"a": " a & <b> ", "b": True, "c": 7, "d": 0.25, "e": None, "f": at, "g": 10**15, "h": zoned}
    write_table(tmp_path / "out.xlsx", pa.Table.from_pylist([row]))
    header, cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["posts"].values
    assert dict(zip(header, cells, strict=True)) == row | {"g": str(10**15), "h": zoned.isoformat()}


def test_json_lines_are_valid_json(tmp_path):
    table = pa.table({"p": [float("nan")], "tags": [["a"]], "at": pa.array([1], pa.timestamp("ns"))})
    write_table(tmp_path / "out.jsonl", table)
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert row == {"p": None, "tags": ["a"], "at": "1970-01-01 00:00:00.000000001"}


def test_what_cannot_be_written_leaves_nothing(tmp_path):
    with pytest.raises(OutputError, match="32,767"):
        write_table(tmp_path / "out.xlsx", pa.table({"text": ["a" * 40_000]}))
    with pytest.raises(UsageError, match=r"\.csv"):
        write_table(tmp_path / "out.doc", pa.table({"text": ["a"]}))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("is_terminal", "line"), [(True, b"\\x1b[2J"), (False, b"\x1b[2J")])
def test_standard_output(monkeypatch, is_terminal, line):
    class Screen(io.BytesIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(screen := Screen()))
    write_table(None, pa.table({"text": ["\x1b[2J", ""]}))
    assert screen.getvalue() == b"text\n" + line + b'\n""\n'


def test_printable():
    assert printable("a\n\x9b\u202e ñ👨‍🔧") == "a\\n\\x9b\\u202e ñ👨‍🔧"


def test_a_column_in_the_way_is_kept_with_one_warning(caplog):
    for warn in (True, False):
        table = with_columns(pa.table({"mood": ["a"], "mood_input": ["b"]}), {"mood": ["c"]}, warn)
    assert table.to_pydict() == {"mood_input_2": ["a"], "mood_input": ["b"], "mood": ["c"]}
    assert caplog.text.count("kept as 'mood_input_2'") == 1


def test_csv_to_csv_imports_nothing_heavy(tmp_path):
    (tmp_path / "in.csv").write_text('text\n"=a,b"\n')
    script = """
import sys
from tweetsent_core.io import writers
from tweetsent_core import reading
writers.write_table("out.csv", writers.with_columns(reading.read_all(["in.csv"]).table, {"x": [None]}))
assert not {"pandas", "openpyxl", "pyarrow.parquet"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
