"""The published systems' chains, and the plain steps that only they use."""

import pytest

from tweetsent_core.workflows.normalize import TextNormalizer

EXAMPLES = {
    "sienpre": "siempre",
    "100pre": "siempre",
    "separa2": "separados",
    "pseudo-estudiantes": "seudoestudiantes",
    "pseudoestudiantes": "seudoestudiantes",
    "seudoestudiantes": "seudoestudiantes",
    "seudestudiantes": "seudoestudiantes",
}


@pytest.mark.parametrize(("typed", "normal"), EXAMPLES.items())
def test_muniz_examples_pass_through_general_rules(analyzer_of, typed, normal):
    analyzer = analyzer_of("es", "muniz2015")
    assert typed not in analyzer.language.slang
    assert [piece.normalized for piece in analyzer.trace(typed)] == [normal]


def test_muniz_leaves_a_bag_of_content_words(read):
    post = "RT @ana: q la PELÍCULA es buenaaa!!! http://example.org/a"
    assert read("es", post, "muniz2015") == "película buena"


@pytest.mark.parametrize(
    ("emoticons", "name"),
    [
        (":-D X-D", "very-positive"),
        (":-) :) :o) :c)", "positive"),
        (":|", "neutral"),
        (">:[ =( :-[", "negative"),
        (":-|| >:(", "very-negative"),
    ],
)
def test_muniz_gives_each_emoticon_of_its_table_that_class(read, emoticons, name):
    assert read("es", emoticons, "muniz2015").split() == [f"emoticon-{name}"] * len(emoticons.split())


def test_muniz_takes_more_stop_words():
    normalizer = TextNormalizer("es", "muniz2015", ["normalize.drop.words=[Metro]"])
    assert normalizer.normalize(["metro lento"]) == ["lento"]


def test_optah_replaces_an_emoticon_by_its_word(analyzer_of):
    analyzer = analyzer_of("en", "optah2012")
    (word,) = analyzer([":)"]).words(0)
    assert (word.text, word.base) == (analyzer.language.tables.emoticons[":)"][1], ":)")
