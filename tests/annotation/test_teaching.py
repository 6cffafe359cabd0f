"""No audit label teaches a model, by any route."""

import csv

import pytest

import tweetsent_core as ts
from tweetsent_core.annotation.journal import AUDIT, MARK, Entry, LabelStore, key_of
from tweetsent_core.annotation.label_column import read_labelled

MARKS = pytest.mark.parametrize("mark", [{"post_mark": "Audit"}, {"AUDIT_ROW": "7"}])


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def rows(english):
    return [
        {"text": text, "label": label}
        for text, label in zip(english.texts[:60], english.labels, strict=False)
    ]


@pytest.fixture
def files(save, rows, mark):
    """Ten posts are audited. The first file has five of them, and reposts of the rest."""
    reposts = [row | {"text": f"RT @ana: {row['text']}"} for row in rows[5:10]]
    return save("teach.csv", rows[:5] + reposts + rows[10:]), save(
        "audit.csv", [row | mark for row in rows[:10]]
    )


def taught(corpus):
    return {row["text"] for row in corpus if row["origin"] == "labels"}


@MARKS
def test_train_and_a_teachers_file_leave_out_audit_labels_and_their_copies(files, rows, tmp_path):
    model = ts.train_files(files, tmp_path / "m.tweetsent", "en", overrides={"expand": None})
    assert sum(model.about["posts"].values()) == 50
    assert read_labelled(files)[0] == [row["text"] for row in rows[10:]]
    with pytest.raises(ts.InputError, match="is an audit's"):
        ts.train_files(files[1:], tmp_path / "m.tweetsent", "en")


@MARKS
def test_bootstrap_leaves_them_out_of_its_inputs(files, rows, tmp_path, read_rows):
    ts.bootstrap_files(files, tmp_path / "out", "en", "lexicon-em", jobs=1)
    assert taught(read_rows(tmp_path / "out/corpus.csv")) == {row["text"] for row in rows[10:]}


def test_an_audit_label_in_the_folder_holds_out_the_pools_label(save, rows, tmp_path, read_rows):
    pool, out = save("pool.csv", [*rows, {"text": "one more", "label": ""}]), tmp_path / "out"
    ts.bootstrap_files([pool], out, "en", "lexicon-em", jobs=1)
    LabelStore(out).add([Entry(key_of(rows[0]["text"]), rows[0]["text"], "neutral", {MARK: AUDIT})])
    save("out/to_label.csv", [rows[1] | {"audit_row": "2"}])
    ts.bootstrap_files([pool], out, "en", "lexicon-em", jobs=1)
    assert taught(read_rows(out / "corpus.csv")) == {row["text"] for row in rows[2:]}


@MARKS
def test_an_experiment_does_not_train_on_them(files, tmp_path):
    data = {"posts": {"lang": "en", "train": "audit.csv", "test": "teach.csv"}}
    with pytest.raises(ts.InputError, match="is an audit's"):
        ts.experiment({"data": data, "systems": {"linear": {"learn_from": "labels"}}}, data=tmp_path, jobs=1)
