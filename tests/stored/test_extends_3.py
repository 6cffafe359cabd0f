import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import tweetsent

STORED = Path(__file__).parent / "extends-3"
ANSWERS = json.loads((STORED / "answers.json").read_text(encoding="utf-8"))


def test_a_stored_child_reads_posts_with_its_parents_model_and_tables():
    code = (
        "import json, sys, tweetsent\n"
        "answers = [tweetsent.predict(sys.argv[1:], 'en-zz-yy', model) for model in ('shipped', 'rules')]\n"
        "print(json.dumps([each.probabilities.tolist() for each in answers]))"
    )
    packs = os.pathsep.join(map(str, [STORED.parent / "format-1" / "en-zz", STORED / "en-zz-yy"]))
    command = [sys.executable, "-c", code, *ANSWERS["shipped"]]
    shipped, rules = json.loads(subprocess.check_output(command, env=os.environ | {"TWEETSENT_PACKS": packs}))
    np.testing.assert_allclose(shipped, list(ANSWERS["shipped"].values()), atol=1e-5)
    assert np.argmax(rules, axis=1).tolist() == np.argmax(list(ANSWERS["rules"].values()), axis=1).tolist()


def test_a_childs_stored_model_needs_neither_pack():
    model, posts = tweetsent.load_model(STORED / "trained.tweetsent"), ANSWERS["trained"]
    np.testing.assert_allclose(model.predict(list(posts)).probabilities, list(posts.values()), atol=1e-5)
