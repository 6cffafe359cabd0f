import json
from pathlib import Path

import numpy as np
import pytest

import tweetsent_core as ts

STORED = Path(__file__).parent / "format-2"
ANSWERS = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_gives_its_stored_answers(name):
    model, posts = ts.load_model(STORED / f"{name}.tweetsent"), ANSWERS[name]["posts"]
    assert list(model.label_set) == ANSWERS[name]["labels"]
    # The encoder's int8 rounding differs a little from one processor to another.
    tolerance = 0.05 if name in ("meaning", "multilingual") else 1e-5
    np.testing.assert_allclose(model.predict(list(posts)).probabilities, list(posts.values()), atol=tolerance)
