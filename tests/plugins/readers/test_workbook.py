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


def edited(content, *pairs):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            member = old.read(name)
            for before, after in pairs:
                member = member.replace(before.encode(), after.encode())
            new.writestr(name, member)
    return changed.getvalue()


def test_long_ids_keep_the_digits_that_the_file_has(read, caplog):
    ids = ["1234567890123456789", "1234567890123456790"]
    content = saved(a=[["id", "text"], [71, "good"], [72, "bad"]])
    content = edited(content, (">71<", f">{ids[0]}<"), (">72<", f">{ids[1]}<"))
    assert read("a.xlsx", content).column("id") == ids
    assert "rounded" not in caplog.text


@pytest.mark.parametrize("number", ["1.23456789012345E+18", "1234567890123456800", "3171234567890120"])
def test_rounded_ids_are_never_silent(read, caplog, number):
    read("a.xlsx", edited(saved(a=[["text", "id"], ["good", 71]]), (">71<", f">{number}<")))
    assert caplog.text.count("column 2 has numbers of over 15 digits") == 1


def test_one_far_cell_is_refused_before_it_is_loaded(read):
    content = saved(a=[["text"], ["good"], [71]])
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read("a.xlsx", edited(content, ('r="A3"', 'r="XFD1048576"'), ('r="3"', 'r="1048576"')))
    only_formatted = '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    assert read("a.xlsx", edited(content, ("</sheetData>", only_formatted))).texts == ["good", "71"]


def test_one_far_cell_in_opendocument(read):
    content = (Path(__file__).parent / "workbooks" / "posts.ods").read_bytes()
    gap = '<table:table-cell table:number-columns-repeated="999"/>'
    rows = f'<table:table-row table:number-rows-repeated="900000">{gap}</table:table-row>'
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    far = f"<table:table-row>{gap}{cell}</table:table-row>"
    assert read("a.ods", edited(content, ("</table:table>", f"{rows}</table:table>"))).texts == ["qué día"]
    with pytest.raises(InputError, match="row 900,003 and column 1,000"):
        read("a.ods", edited(content, ("</table:table>", f"{rows}{far}</table:table>")))
