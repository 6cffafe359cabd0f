"""The sheets, answers and folders that release 0.3 wrote."""

import json
import shutil
from pathlib import Path

import pytest

import tweetsent_core as ts

STORED = Path(__file__).parent / "release-0.3"


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(STORED, tmp_path / "home")


@pytest.mark.parametrize(
    ("sheet", "drawn"),
    [
        ("audit", {}),
        ("audit-where", {"where": {"entity": "Zuvira Air"}}),
        ("audit-target", {"target": "Zuvira"}),
    ],
)
def test_every_label_of_an_audit_sheet_counts(home, read_rows, sheet, drawn):
    rules, audit = ts.Predictor("en", "rules"), home / f"{sheet}.csv"
    found = ts.estimate_shares_files([home / "posts.csv"], home / "out.csv", rules, audit=audit, **drawn)
    assert found.audited.tolist() == [40]
    for old, new in zip(read_rows(home / f"shares-of-{sheet}.csv"), read_rows(home / "out.csv"), strict=True):
        assert old.keys() <= new.keys() and old["posts"] == new["posts"]
        assert float(new["share"]) == pytest.approx(float(old["share"]), abs=0.02)


def test_every_label_mark_and_undo_of_the_journal_counts(home, read_rows):
    out = home / "bootstrap"
    journal = map(json.loads, (out / ".tweetsent-labels.jsonl").read_text(encoding="utf-8").splitlines())
    said = {entry["text"]: (entry["label"], entry["notes"].get("post_mark", "")) for entry in journal}
    result = ts.retrain(out, [out / "own-words.csv"], jobs=1)
    assert (result.held_out, result.audited) == (13, 13)
    shown = {row["text"]: (row["label"], row["post_mark"]) for row in read_rows(out / "labelled.csv")}
    assert shown == {text: answer for text, answer in said.items() if any(answer)}
    taught = {row["text"]: row["label"] for row in read_rows(out / "corpus.csv") if row["origin"] == "labels"}
    assert len(taught) == 7 and taught == {
        text: label for text, (label, mark) in said.items() if label and not mark
    }
    assert not (out / "kept").exists()


def test_own_words_count():
    assert ts.predict(["a middle seat"], "en", "rules", [STORED / "bootstrap/own-words.csv"]).labels == [
        "negative"
    ]


def test_a_monitors_folder_goes_on_and_knows_its_posts(home):
    out, aliases = home / "monitor", ["Zuvira Air=Zuvira", "Norvale"]
    result = ts.monitor_files([home / "posts.csv"], out, "en", model="rules", aliases=aliases, previous=out)
    assert result.summary()["new_posts"] == 0 and not (out / "kept").exists()


def test_a_monitors_folder_is_compared_with_through_its_posts(home):
    usual = ts.monitor_files([home / "posts.csv"], home / "plain", "en", model="rules").reading.feed
    texts = [*usual.texts, *(f"awful, mould on seat {n}" for n in range(60))]
    entities = [target.name for target in usual.entities.targets()] + ["Zuvira Air"] * 60
    options = {"model": "rules", "aliases": ["Zuvira Air=Zuvira", "Norvale"], "themes": {"Mould": "mould"}}
    result = ts.monitor(texts, "en", entities=entities, previous=home / "monitor", **options)
    assert [(c.theme, c.before.complaints, c.now.complaints) for c in result.changes if c.is_new_alert] == [
        ("Mould", 0, 60)
    ]


def test_an_experiments_folder_takes_another_run(home):
    data = {"posts": {"lang": "en", "train": "posts-labelled.csv", "test": "posts-labelled.csv"}}
    (home / "posts-labelled.csv").write_text("text,label\ngood,positive\nbad,negative\n", encoding="utf-8")
    ts.experiment({"data": data, "systems": {"rules": None}}, home / "experiment", data=home, jobs=1)
    assert not (home / "experiment/kept").exists()
