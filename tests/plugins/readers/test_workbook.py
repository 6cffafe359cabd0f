import io
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tweetsent_core.errors import InputError
from tweetsent_plugins.readers import workbook


def saved(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_cells_come_as_text(read):
    rows = [
        ["Laporan"],
        [],
        ["id", "teks", "tanggal"],
        [1.9e18, 404, datetime(2024, 6, 3, 7, 50)],
        [],
        ["007", "=D"],
    ]
    assert read("a.xlsx", saved(cover=[["Juni"]], data=rows)).table.to_pydict() == {
        "id": ["1900000000000000000", "007"],
        "teks": ["404", "=D"],
        "tanggal": ["2024-06-03T07:50:00", ""],
    }


def test_a_formula_gives_its_saved_result(read):
    computed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(a=[["text"], ["=1+1"]]))) as old,
        zipfile.ZipFile(computed, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"</f><v />", b"</f><v>2</v>").replace(b"<v></v>", b"<v>2</v>")
            )
    assert read("a.xlsx", computed.getvalue()).texts == ["2"]


def test_other_sheets_of_posts_are_named(read, caplog):
    assert read("no-extension", saved(june=[["text"], ["a"]], july=[["text"], ["b"]])).texts == ["a"]
    assert "To read 'july' too" in caplog.text


def test_refusals(read, monkeypatch):
    with pytest.raises(InputError, match="not a workbook"):
        read("a.xlsx", "text\na\n")
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="the limit for a workbook"):
        read("a.xlsx", saved(a=[["text"]]))


@pytest.mark.parametrize("name", ["posts.xls", "posts.ods"])
def test_other_kinds_of_workbook(read, name):
    content = (Path(__file__).parent / "workbooks" / name).read_bytes()
    for saved_as in (name, "no-extension"):
        assert read(saved_as, content).table.to_pydict() == {"id": ["007"], "texto": ["qué día"]}


def test_a_sheet_with_no_header(read):
    rows = [[None, 1, "what a fine day"], [None, 2, "=D"], [None, 3, "#N/A"]]
    assert read("a.xlsx", saved(a=rows)).texts == ["what a fine day", "=D", "#N/A"]
