"""The server keeps its models loaded, but never one whose files have changed."""

import os

import pytest

from tweetsent_core import UsageError
from tweetsent_core.serve.api import MOST_LOADED, Models


@pytest.fixture
def models(tmp_path):
    return Models(None, "en", (), (), tmp_path / "own-words.csv")


def test_a_word_file_counts_at_once_even_with_its_old_time_and_size(models):
    for score, label in (("+4", "positive"), ("-4", "negative")):
        models.own_words.write_text(f"term,score\nzorp,{score}\n")
        os.utime(models.own_words, (0, 0))
        with models.predictor(None, "rules") as predictor:
            assert predictor.predict("zorp").label == label


def test_refused_requests_push_no_model_out(models):
    with models.predictor(None, None) as first:
        pass
    for number in range(MOST_LOADED):
        with pytest.raises(UsageError), models.predictor(f"unknown-{number}", None):
            pass
    with models.predictor(None, None) as again:
        assert again is first
