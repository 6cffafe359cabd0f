"""A results folder from a codebook, with a large model's replies."""

import json
import shutil
from pathlib import Path

import numpy as np

import tweetsent

STORED = Path(__file__).parent / "codebook-3"


def test_the_model_gives_its_answers():
    answers = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))
    found = tweetsent.load_model(STORED / "bootstrap").predict(list(answers))
    # The encoder's sums differ a little from one processor to another.
    np.testing.assert_allclose(found.probabilities, list(answers.values()), atol=0.05)


def test_a_rerun_keeps_the_replies(tmp_path, read_rows):
    def replies(folder):
        rows = read_rows(folder / "corpus.csv")
        return {row["text"]: row["label"] for row in rows if row["origin"] == "llm:by_keyword"}

    out = shutil.copytree(STORED / "bootstrap", tmp_path / "out")
    tweetsent.bootstrap_files([STORED / "pool.csv"], out, "en", out / "recipe.yaml", jobs=1)
    assert len(replies(out)) == 20 and replies(out) == replies(STORED / "bootstrap")
