import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tweetsent_plugins.spelling.corrector import DEFAULT_WEIGHTS
from tweetsent_plugins.spelling.signals import edits

WORDS = st.text("abesñ", max_size=6)


@pytest.mark.parametrize(
    ("typed", "kinds"),
    [
        ("yellow", []),
        ("eyllow", ["swapped"]),
        ("yelow", ["undoubled"]),
        ("yelloww", ["doubled"]),
        ("yllo", ["missing_vowel", "missing"]),
        ("yallow", ["other_vowel"]),
        ("yekloz", ["near_key", "other_letter"]),
        ("yellowq", ["extra_near_key"]),
    ],
)
def test_kinds_of_edit(typed, kinds):
    assert list(edits(typed, "yellow")) == kinds


@given(WORDS, WORDS)
def test_every_edit_is_named_and_has_a_weight(typed, meant):
    kinds = list(edits(typed, meant))
    assert len(kinds) == OSA.distance(typed, meant)
    assert set(kinds) <= DEFAULT_WEIGHTS.keys()
