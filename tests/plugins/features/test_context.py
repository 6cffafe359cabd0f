import pytest

from tweetsent_plugins.features.rule_scores import Context


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lovely crew", set()),
        (
            f"lovely {'word ' * 30} filthy",
            {"positive words early in a long post", "negative words late in a long post"},
        ),
        ("was it good?", {"positive words in a question", "questions"}),
        ("nice but filthy", {"positive words before a contrast", "negative words after a contrast"}),
        ("I did not see the driver today", {"negators with no sentiment word"}),
        ("I don't think, on the whole, that it is good", {"positive words in a denied opinion"}),
        ("I don't drive, on the whole, and that is good", set()),
        (
            "Tasty. Not",
            {"positive words before a closing no", "closing no", "negators with no sentiment word"},
        ),
    ],
)
def test_each_figure_notices_its_construction(analyzer_of, text, expected):
    feature = Context(far_negation=True, opinion_verbs=["think"])
    # Its neighbours must not leak into a post's figures.
    row = feature.transform(analyzer_of("en")(["bad but I don't think", text, "good? no"]))[1]
    assert {name for name, value in zip(feature.names(), row, strict=True) if value} == expected
