import pytest

from tweetsent_core.text.tokens import Flag


@pytest.mark.parametrize(
    ("lang", "typed", "normal"),
    [
        ("en", "gooood", "good"),
        ("en", "cooooollll", "cool"),
        ("en", "niiiice", "nice"),
        ("en", "happyy", "happy"),
        ("en", "plzzzz", "please"),
        ("es", "graaaciaaas", "gracias"),
        ("es", "carrrrro", "carro"),
        ("es", "bonitoo", "bonito"),
        ("es", "siiii", "sí"),
        ("es", "tambieeeen", "también"),
        ("id", "enaaakkk", "enak"),
        ("id", "Jelekk", "jelek"),
        ("id", "maaaaaf", "maaf"),
        ("id", "bgttt", "sangat"),
    ],
)
def test_stretch_is_resolved_and_remembered(piece, lang, typed, normal):
    (token,) = piece(lang, typed).tokens
    assert token.text == normal
    assert token.flags & Flag.STRETCHED


@pytest.mark.parametrize(
    ("lang", "word"),
    [("en", "droop"), ("en", "www"), ("es", "ahorra"), ("es", "lees"), ("es", "poor"), ("id", "ppkb")],
)
def test_real_double_letters_stay(read, lang, word):
    assert read(lang, word) == word


def test_an_interjection_keeps_its_length_up_to_a_limit(piece):
    assert [(t.text, t.base) for t in piece("en", "ughhh").tokens] == [("ughhh", "ugh")]
    assert piece("en", "a" + "w" * 30).normalized == "awwwww"


def test_an_unknown_word_is_cut_unless_the_pack_keeps_it(read):
    assert read("id", "zorrrbakkk") == "zorbak"
    assert read("en", "zorrrbakkk") == "zorrrbakkk"


@pytest.mark.parametrize(
    ("lang", "typed", "normal", "entry"),
    [
        ("en", "hahahaha", "hahahaha", "haha"),
        ("en", "ha" * 40, "haha", "haha"),
        ("es", "jajaja", "jajaja", "ja"),
        ("es", "ajjajaaj", "ja", "ja"),
        ("id", "wkwkkwk", "wkwkkwk", "wkwk"),
    ],
)
def test_laughter_leads_to_one_entry(piece, lang, typed, normal, entry):
    assert [(t.text, t.base) for t in piece(lang, typed).tokens] == [(normal, entry)]


def test_a_sigh_is_not_laughter(read):
    assert read("es", "aaahhhh") == "ah"


def test_squeeze_ignores_the_dictionary_but_keeps_the_score(analyzer_of):
    words = analyzer_of("en", "wicaksono2014")(["good niiice"]).words(0)
    assert [(word.text, word.base) for word in words] == [("god", "good"), ("nice", "nice")]
