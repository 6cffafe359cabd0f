import pytest

from tweetsent_core import normalize


@pytest.mark.parametrize(
    ("typed", "read"),
    [("a terirble flihgt", "a terrible flight"), ("ask Wrod about the form", "ask wrod about the form")],
)
def test_a_swap_is_mended_but_not_in_a_name_or_a_known_word(typed, read):
    assert normalize([typed], "en", overrides=["normalize.spelling=false", "normalize.swaps=true"]) == [read]
