from tweetsent_core import TextNormalizer, normalize


def test_overrides_reach_every_language():
    posts = ["thx for the help u guys", "xq no vienes a la casa"]
    assert normalize(posts)[1].startswith("porque")
    assert normalize(posts, overrides=(each for each in ["normalize.order=[lowercase]"])) == posts


def test_a_missing_post_has_no_trace():
    assert TextNormalizer("en").trace(None) == []
