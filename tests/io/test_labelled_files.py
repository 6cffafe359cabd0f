"""No output takes the place of a person's labels."""

import pyarrow as pa
import pytest

import tweetsent_core as ts
from tweetsent_core.io.writers import write_table

RULES = ts.Predictor("en", "rules")
COMMANDS = {
    "shares": lambda posts, out: ts.estimate_shares_files([posts], out, RULES),
    "report": lambda posts, out: ts.estimate_shares_files(
        [posts], posts.with_name("s.csv"), RULES, report=out
    ),
    "predict": lambda posts, out: ts.predict_files([posts], out, RULES),
    "rejects": lambda posts, out: ts.predict_files([posts], None, RULES, options=ts.ReadOptions(rejects=out)),
    "normalize": lambda posts, out: ts.normalize_files([posts], out, ts.TextNormalizer("en")),
    "train": lambda posts, out: ts.train_files([posts], out, "en"),
}


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "posts.csv").write_text("text,label\ngood,positive\nbad,\n", encoding="utf-8")
    return tmp_path / "posts.csv"


def is_refused(command, posts, sheet):
    typed = sheet.read_bytes()
    with pytest.raises(ts.OutputError, match="has labels in its column"):
        COMMANDS[command](posts, sheet)
    return sheet.read_bytes() == typed


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_replaces_a_labelled_sheet(posts, command):
    posts.with_name("audit.csv").write_text("id,text,label,audit_row\n1,a,,1\n2,b,spam,2\n", encoding="utf-8")
    assert is_refused(command, posts, posts.with_name("audit.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "Audit, June;;\r\nID;Tweet;LABEL\r\n1;late again;spam\r\n2;so late;\r\n".encode("utf-16"),
        b"teks,penilaian\nbagus sekali,Positif\nbiasa saja,netral\n",
        b"text,prediction,prediction_lang,my view\ngood,positive,en,neg\n",
        b"text,label\n" + b"a post,\n" * 5000 + b"the last,1\n",
    ],
)
def test_labels_are_found_however_they_were_saved(posts, content):
    posts.with_name("sheet.csv").write_bytes(content)
    assert is_refused("predict", posts, posts.with_name("sheet.csv"))


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".jsonl", ".csv.gz"])
def test_labels_are_found_in_any_format(posts, suffix):
    write_table(posts.with_name(f"sheet{suffix}"), pa.table({"text": ["late again"], "label": ["negative"]}))
    assert is_refused("shares", posts, posts.with_name(f"sheet{suffix}"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_earlier_results_and_an_unlabelled_sheet_are_replaced(posts, suffix):
    out = posts.with_name(f"out{suffix}")
    ts.draw_audit_files([posts], out, 2)
    for command in ("shares", "shares", "predict", "predict", "normalize", "predict"):
        COMMANDS[command](posts, out)
    assert {file.name for file in posts.parent.iterdir()} == {"posts.csv", out.name}


def test_a_label_typed_into_a_results_own_label_column_is_kept(posts):
    out = posts.with_name("out.csv")
    COMMANDS["predict"](posts, out)
    out.write_bytes(typed := out.read_bytes().replace(b"bad,,", b"bad,negative,"))
    COMMANDS["predict"](posts, out)
    assert (posts.parent / "kept/out-1.csv").read_bytes() == typed != out.read_bytes()
