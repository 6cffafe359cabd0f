import numpy as np
import pytest

from tweetsent_core.arrays import KeyIndex
from tweetsent_core.model.features import stack
from tweetsent_plugins.features.rule_scores import RuleFeatures
from tweetsent_plugins.features.tokens import JoinedNegation, Letters, Pairs, Words


def values(feature, batch):
    row = stack([feature.fit(batch).transform(batch)])[0]
    return {feature.names()[column]: value for column, value in zip(row.indices, row.data, strict=True)}


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        (Words, {"tea": 2, "not": 1, "tea (negated)": 1, ",": 1}),
        (JoinedNegation, {"tea": 2, "not_tea": 1, ",": 1}),
        (Pairs, {"<post> tea": 1, "tea not": 1, "not tea": 1, "tea ,": 1, ", tea": 1, "tea </post>": 1}),
    ],
)
def test_counts(feature, expected, analyzer_of):
    assert values(feature("count", min_count=1), analyzer_of("en")(["tea not tea, tea"])) == expected


def test_rule_figures(analyzer_of):
    batch = analyzer_of("en")(["wonderful, awful :("])
    good, bad, face = np.abs(batch.scored.values)
    found = {name: np.expm1(value) for name, value in values(RuleFeatures(), batch).items()}
    assert found["positive sum"] == pytest.approx(good)
    assert found["negative sum"] == pytest.approx(bad + face)
    assert found["negative last"] == found["negative emoji and emoticons"] == pytest.approx(face)
    assert "positive last" not in found


def test_rule_figures_can_count_the_words_that_negation_flipped(analyzer_of):
    batch = analyzer_of("en")(["not awful, not rude, never nice, lovely"])
    found = {name: np.expm1(value) for name, value in values(RuleFeatures(flips=True), batch).items()}
    assert (found["positive by negation"], found["negative by negation"]) == pytest.approx((2, 1))


def test_letters_relate_an_unseen_form_to_its_kin(analyzer_of):
    analyzer = analyzer_of("xx")
    letters = Letters(min_count=1).fit(analyzer(["zorblish", "quantum"]))
    seen, unrelated, kin = letters.transform(analyzer(["zorblish", "quantum", "zorblishly"])).toarray()
    assert kin @ seen > 0.8 > 0.05 > kin @ unrelated


@pytest.mark.parametrize(
    "feature", [Words(), Words("count"), Pairs(), JoinedNegation(), Letters(), RuleFeatures()]
)
def test_the_quick_weighing_equals_the_matrix(feature, analyzer_of, english):
    feature.fit(analyzer_of("en")(english.texts[:200]))
    batch = analyzer_of("en")([*english.texts[200:], ""])
    weights = np.random.default_rng(0).normal(size=(feature.width, 3)).astype(np.float32)
    np.testing.assert_allclose(feature.weigher(weights)(batch), feature.transform(batch) @ weights, atol=1e-4)


def test_the_key_index_finds_every_key_and_no_other():
    keys = np.unique(np.random.default_rng(0).integers(0, 10**9, 20_000)) * 2
    assert KeyIndex(keys)(keys).tolist() == list(range(len(keys)))
    assert set(KeyIndex(keys)(keys + 1).tolist()) == {len(keys)}


def test_dictionary_only_keeps_codes_and_bare_handles_out(analyzer_of):
    batch = analyzer_of("en")(["tea zuvira_fan88 x9k2pq 5550100123 :)"])
    assert set(Words(min_count=1, dictionary_only=True).fit(batch).names()) == {"tea", "_", ":)"}


@pytest.mark.parametrize("feature", [Words, Pairs, Letters, RuleFeatures])
def test_past_saturation_a_longer_post_weighs_no_more(feature, analyzer_of):
    # A number in each sentence keeps it from being read as a pasted repeat.
    sentences = [f"nice fine shop {number} ." for number in range(100_000, 102_000)]
    batch = analyzer_of("en")([" ".join(sentences[:count]) for count in (50, 2_000)])
    long, longer = stack([feature().fit(batch).transform(batch)]).sum(axis=1).A1
    assert 0 < longer < 1.02 * long
    long, longer = stack([feature(saturation=0).fit(batch).transform(batch)]).sum(axis=1).A1
    assert longer > 1.5 * long
