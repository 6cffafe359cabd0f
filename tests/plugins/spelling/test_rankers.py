from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_plugins.spelling.thresholds import (
    EditDistanceRanker,
    FrequencyRanker,
    KernelRanker,
    similarity,
    subsequence_kernel,
)

WORDS = st.text("abcñ", max_size=7)


def brute_force(x, y, length, decay):
    return sum(
        decay ** (i[-1] - i[0] + 1 + j[-1] - j[0] + 1)
        for i in combinations(range(len(x)), length)
        for j in combinations(range(len(y)), length)
        if [x[at] for at in i] == [y[at] for at in j]
    )


@pytest.mark.parametrize("decay", [0.1, 0.5, 0.9, 1.0])
def test_the_published_values(decay):
    assert subsequence_kernel("car", "cat", 2, decay) == pytest.approx(decay**4)
    assert subsequence_kernel("car", "car", 2, decay) == pytest.approx(2 * decay**4 + decay**6)


@given(WORDS, WORDS, st.integers(1, 3), st.floats(0.05, 1))
def test_the_kernel_equals_its_definition(x, y, length, decay):
    assert subsequence_kernel(x, y, length, decay) == pytest.approx(
        brute_force(x, y, length, decay), abs=0, rel=1e-9
    )


def test_similarity_is_a_cosine():
    assert similarity("car", "car", 2, 0.5) == pytest.approx(1)
    assert similarity("car", "cat", 2, 0.5) == pytest.approx(1 / 2.25)
    assert similarity("car", "dog", 2, 0.5) == similarity("", "dog", 2, 0.5) == 0


@pytest.mark.parametrize(("x", "y", "distance"), [("kitten", "sitting", 3), ("", "abc", 3), ("ab", "ba", 2)])
def test_edit_distance(x, y, distance):
    ranker = EditDistanceRanker(similarity_weight=max(len(x), len(y)))
    assert ranker.scores(x, {y: 0})[y] == ranker.scores(y, {x: 0})[x] == -distance


@pytest.mark.parametrize(
    ("ranker", "best"),
    [(KernelRanker(), "friend"), (EditDistanceRanker(), "fired"), (FrequencyRanker(), "first")],
)
def test_each_ranker_has_its_own_idea_of_likeness(ranker, best):
    scores = ranker.scores("firend", {"friend": 5.4, "fired": 4.6, "first": 6.1})
    assert max(scores, key=scores.get) == best


@pytest.mark.parametrize("ranker", [KernelRanker(), EditDistanceRanker(), FrequencyRanker()])
def test_frequency_separates_equally_alike_candidates(ranker):
    scores = ranker.scores("bxll", {"ball": 5.0, "bell": 4.0})
    assert scores["ball"] - scores["bell"] == pytest.approx(1)
