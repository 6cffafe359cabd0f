import json
import shutil
from pathlib import Path

import numpy as np

import tweetsent
from tweetsent_core.annotation.folder import ReturnedLabels

STORED = Path(__file__).parent / "several-3"


def test_a_stored_model_gives_its_stored_answers_which_its_journal_has_too(tmp_path):
    model = tweetsent.load_model(STORED / "model.tweetsent")
    stored = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))
    answers = model.predict(list(stored))
    np.testing.assert_allclose(answers.probabilities, list(stored.values()), atol=1e-5)
    assert answers.labels == ["baggage", "delay", "baggage; delay", "delay; food, drink", "none"]
    entries = ReturnedLabels(shutil.copytree(STORED, tmp_path / "out"), "xx", model.label_set).take_in()
    assert [entry.label for entry in entries.values()] == answers.labels
