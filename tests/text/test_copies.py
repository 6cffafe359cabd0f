import pytest

from tweetsent_core.text.copies import copies_of

LONG = "My bag was lost on the way to Lima and nobody at the desk would help"


@pytest.mark.parametrize(
    ("original", "text", "is_copy"),
    [
        ("Lost my bag again", "RT @ana: lost my bag, AGAIN! https://example.org/1", True),
        (LONG, LONG.replace("Lima", "Quito"), True),
        (LONG, f"RT @ana: {LONG[:-4]}…", True),
        (":)", " :) ", True),
        (":)", ":(", False),
        ("fine 😡", "fine 😍", False),
        ("Lost my bag again", "Lost my seat again", False),
    ],
)
def test_what_is_a_copy(original, text, is_copy):
    assert copies_of([text, "another post", ""], [original]).tolist() == [is_copy, False, False]
