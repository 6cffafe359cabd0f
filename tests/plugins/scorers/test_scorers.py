from functools import cache

import pytest

from tweetsent_core import Predictor


@pytest.fixture(scope="module")
def explain(tmp_path_factory):
    """With fixed scores, so that these tests don't follow the lexicon."""
    words = tmp_path_factory.mktemp("words") / "w.tsv"
    words.write_text("fine\t2\npoor\t-2\nsuperb\t3\nlexicon\twork\t0\t-1.5\nintensifier\tvery\t1.25\n")
    predictor = cache(lambda recipe: Predictor("en", recipe, [words]))
    return lambda recipe, text: predictor(recipe).explain(text)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("fine", 1),
        ("superb but poor", 3),
        ("not fine. and the superb one", -5),
        ("not only fine", 1),
        ("a very big fine, fine day", 2.5),
        ("slightly poor", -0.5),
        ("fiiiine", 1.5),
        ("poor. superb!!", 5),
        ("superb... poor!", 1),
        (":(", -1),
        ("LOL", 4),
        ("looool", 6),
    ],
)
def test_optah2012_as_published(explain, text, total):
    assert explain("optah2012", text).rule_total == total


def test_optah2012_scores_the_papers_spanish_slang():
    assert Predictor("es", "optah2012").explain("joder").rule_total == -4


@pytest.mark.parametrize(
    ("text", "rules", "total"),
    [
        ("not fine", ["negation"], -1.6),
        ("not poor", ["negation"], 0.3),
        ("it did not work", ["negation"], -1.5),
        ("at work", [], 0),
        ("not, fine", [], 2),
        ("very fine", ["modifier"], 2.5),
        ("very. fine", [], 2),
        ("fine but poor", ["contrast", "contrast"], 1 - 2.6),
        ("FINE", ["capitals"], 2.6),
        ("the Fine Arts", ["name or title"], 0.8),
        ("Fine!", ["! or ?"], 2.6),
        ("fine fine", ["repeated"], 2.6),
    ],
)
def test_each_rule_is_named_with_its_effect(explain, text, rules, total):
    answer = explain("rules", text)
    assert [rule for word in answer.words for rule, _ in word.rules] == rules
    assert answer.rule_total == pytest.approx(total)


def test_a_phrase_is_explained_with_its_whole_span(explain):
    (word,) = explain("rules", "what a  RIP   off").words
    assert (word.text, word.start, word.end) == ("RIP   off", 8, 17)


def test_a_balanced_post_is_neutral(explain):
    assert (
        explain("rules", "fine and poor").prediction
        == explain("optah2012", "fine and poor").prediction
        == "neutral"
    )
