import pytest

from tweetsent_core import Predictor, normalize
from tweetsent_core.packs.folder import pack_folder, read_pack


@pytest.mark.parametrize("model", ["shipped", "accurate"])
@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_every_listed_non_answer_is_neutral(lang, model):
    terms = [term for term, role in read_pack(pack_folder(lang)).non_answers.items() if role != "filler"]
    assert normalize(terms, lang, overrides=["normalize.non_answers=true"]) == ["<non-answer>"] * len(terms)
    assert set(Predictor(lang, model).predict(terms).labels) == {"neutral"}


@pytest.mark.parametrize(
    ("typed", "says_nothing"),
    [
        ("Nothing more to add, thanks.", True),
        ("NONE", True),
        ("thanks", False),
        ("nothing works", False),
        ("Nothing yet?", False),
        ("no 😡", False),
        ("", False),
    ],
)
def test_only_a_post_that_says_nothing_else_counts(typed, says_nothing):
    (read,) = normalize([typed], "en", overrides=["normalize.non_answers=true"])
    assert (read == "<non-answer>") == says_nothing


def test_a_users_own_score_for_one_wins(tmp_path):
    (tmp_path / "words.csv").write_text("nope,-3\nno comment,-3\n", encoding="utf-8")
    assert (
        Predictor("en", word_files=[tmp_path / "words.csv"]).predict(["nope", "no comment"]).labels
        == ["negative"] * 2
    )
