"""A results folder with the first version of the record and of the journal of labels."""

import shutil
from pathlib import Path

import tweetsent_core as ts

STORED = Path(__file__).parent / "results-1"


def test_the_labels_of_all_three_sheets_count_and_only_changed_files_are_kept(tmp_path, read_rows):
    out = shutil.copytree(STORED / "bootstrap", tmp_path / "out")
    ts.bootstrap_files([STORED / "pool.csv"], out, "en", out / "recipe.yaml", jobs=1)
    trusted = [row["label"] for row in read_rows(out / "corpus.csv") if row["origin"] == "labels"]
    assert sorted(trusted) == ["negative", "neutral", "positive"]
    assert read_rows(out / "labelled.csv")[0]["notes"] == "first round"
    assert {file.name for file in (out / "kept").iterdir()} == {
        "to_label-1.csv",
        "to_label-2.csv",
        "corpus-1.csv",
    }
