import random

import numpy as np
import pytest

from tweetsent_core import bootstrap
from tweetsent_core.learning.report import collapse_warning

TOPICS = ("train station ticket platform rail coach", "recipe oven flour butter dough pan")


def report_of(tmp_path, topic_words):
    """Each topic leans a little to one side, which is all that EM needs to follow it."""
    chance, posts = random.Random(0), []
    for number in range(900):
        is_first = number % 3 > 0
        words = chance.choices(TOPICS[is_first].split(), k=topic_words)
        feeling = "great" if chance.random() < (0.8 if is_first else 0.6) else "awful"
        posts.append(f"{feeling} {' '.join(words)} {number}")
    settings = {"classes": ["negative", "positive"], "expand.epsilon": 0.2}
    bootstrap(posts, "en", "wicaksono2014", overrides=settings, jobs=1).save(tmp_path / "out")
    return (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("topic_words", "collapses"), [(20, True), (0, False)])
def test_the_report_says_when_classes_follow_topics(tmp_path, caplog, topic_words, collapses):
    assert ("Expansion has collapsed" in report_of(tmp_path, topic_words)) == collapses
    assert ("Expansion has collapsed" in caplog.text) == collapses


def test_a_few_posts_prove_nothing():
    assert collapse_warning(np.full(29, -2.0), np.full(29, 2)) == ""
    assert "100% of 30 posts with clearly negative" in collapse_warning(np.full(30, -2.0), np.full(30, 2))
