import pytest
from spellchecker import SpellChecker

from tweetsent_core.packs.dictionary import Dictionary
from tweetsent_core.packs.tables import Tables


@pytest.mark.parametrize("code", ["en", "es"])
def test_the_checked_words_are_those_that_the_library_reads(code):
    assert Dictionary(Tables(code, wordfreq=code)).checked == set(SpellChecker(code).word_frequency.keys())
