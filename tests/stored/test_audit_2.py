"""A sheet that records what it was drawn from, and what Retrain and the page leave in a folder."""

import shutil
from pathlib import Path

import pytest

import tweetsent_core as ts
from tweetsent_core.workflows.retrain import last_retrained

STORED = Path(__file__).parent / "audit-2"


def test_the_sheet_finds_its_posts_and_refuses_others(tmp_path):
    rules, out, sheet = ts.Predictor("en", "rules"), tmp_path / "out.csv", STORED / "audit.csv"
    found = ts.estimate_shares_files([STORED / "posts.csv"], out, rules, audit=sheet)
    assert found.audited.tolist() == [60] and not found.cautions
    (tmp_path / "fewer.csv").write_bytes(b"".join((STORED / "posts.csv").read_bytes().splitlines(True)[:-1]))
    with pytest.raises(ts.InputError, match="drawn from other posts"):
        ts.estimate_shares_files([tmp_path / "fewer.csv"], out, rules, audit=sheet)


def test_the_last_figures_open_and_the_pages_sheet_is_known_as_its_own(tmp_path, read_rows):
    out = shutil.copytree(STORED, tmp_path / "home") / "bootstrap"
    assert last_retrained(out)["held_out"] == 13
    labels = read_rows(out / "labelled.csv")
    ts.retrain(out, jobs=1)
    assert read_rows(out / "labelled.csv") == labels and not (out / "kept").exists()
