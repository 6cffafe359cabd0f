import json
from pathlib import Path

import numpy as np
import pytest

import tweetsent

STORED = Path(__file__).parent / "format-3"
ANSWERS = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_gives_its_stored_answers(name):
    model, posts = tweetsent.load_model(STORED / f"{name}.tweetsent"), ANSWERS[name]
    # An encoder's int8 rounding differs a little from one processor to another.
    tolerance = 1e-5 if name == "ratings" else 0.05
    np.testing.assert_allclose(model.predict(list(posts)).probabilities, list(posts.values()), atol=tolerance)
