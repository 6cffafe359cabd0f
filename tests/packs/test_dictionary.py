import pytest
from spellchecker import SpellChecker

from tweetsent_core.packs.dictionary import Dictionary
from tweetsent_core.packs.tables import Tables


@pytest.mark.parametrize("code", ["en", "es"])
def test_the_checked_words_are_those_that_the_library_reads(code):
    checked, words = (
        Dictionary(Tables(code, wordfreq=code)).checked,
        set(SpellChecker(code).word_frequency.keys()),
    )
    assert all(word in checked for word in words)
    others = {form for word in sorted(words)[::20] for form in (word[:-1], word[1:], f"{word}q")} | {
        "50",
        "😀",
    }
    assert not any(word in checked for word in others - words)


def test_a_language_with_no_checked_words_has_none():
    checked = Dictionary(Tables("id", wordfreq="id")).checked
    assert not checked
    assert "makan" not in checked
