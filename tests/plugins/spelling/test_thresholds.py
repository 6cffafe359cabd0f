from functools import cache

import pytest
from spellchecker import SpellChecker

from tweetsent_core import load_recipe
from tweetsent_core.workflows.normalize import TextNormalizer
from tweetsent_plugins.spelling.thresholds import slip

THRESHOLDS = ["normalize.spelling.method=thresholds"]


@pytest.fixture(scope="module")
def analyzer_of():
    return cache(lambda lang: load_recipe("rules", lang, THRESHOLDS).analyzer)


@pytest.fixture(scope="module")
def traced(analyzer_of):
    return lambda lang, word: next(analyzer_of(lang).chain.trace(word))


@pytest.mark.parametrize(
    ("lang", "typed", "meant"),
    [
        ("en", "chirstmas", "christmas"),
        ("en", "progess", "progress"),
        ("es", "hisotria", "historia"),
        ("es", "enfemedades", "enfermedades"),
        ("id", "tersbeut", "tersebut"),
        ("id", "pelanyanan", "pelayanan"),
    ],
)
def test_slips_are_corrected(traced, lang, typed, meant):
    piece = traced(lang, typed)
    assert (piece.normalized, piece.steps[0]) == (meant, "spelling")


@pytest.mark.parametrize(
    ("lang", "word"),
    [
        ("en", "Chirstmas"),
        ("en", "CHIRSTMAS"),
        ("en", "@chirstmas"),
        ("en", "funfair"),
        ("en", "pupper"),
        ("en", "importante"),
        ("en", "informasi"),
        ("es", "vacunan"),
        ("es", "president"),
        ("id", "pelonggaran"),
        ("id", "informal"),
    ],
)
def test_names_handles_valid_words_and_other_languages_stay(traced, lang, word):
    assert traced(lang, word).normalized == word.lower()


def test_a_protected_word_stays(tmp_path):
    words = tmp_path / "words.tsv"
    words.write_text("protected\tprogess\n")
    assert TextNormalizer("en", "rules", THRESHOLDS, word_files=[words]).normalize(["progess chirstmas"]) == [
        "progess christmas"
    ]


@pytest.mark.parametrize("ranker", ["kernel", "edit_distance", "frequency"])
def test_the_ranker_is_chosen_by_name(ranker):
    normalizer = TextNormalizer("en", overrides=[*THRESHOLDS, f"normalize.spelling.ranker.name={ranker}"])
    assert normalizer.normalize(["chirstmas"]) == ["christmas"]


def test_the_checker_is_asked_once_a_word_and_never_for_a_long_one(monkeypatch):
    asked, ask = [], SpellChecker.edit_distance_1
    monkeypatch.setattr(
        SpellChecker, "edit_distance_1", lambda self, word: asked.append(word) or ask(self, word)
    )
    long_word = "progess" * 72
    posts = ["progess, progess!", "progess", long_word]
    assert TextNormalizer("en", "rules", THRESHOLDS).normalize(posts) == [
        "progress , progress !",
        "progress",
        long_word,
    ]
    assert asked == ["progess"]


@pytest.mark.parametrize("lang", ["en", "es", "id"])
@pytest.mark.parametrize(
    "word", ["ngekin" * 84, "aabbccddee" * 50, "looo" * 125], ids=["plain", "doubles", "runs"]
)
def test_a_500_letter_word_takes_few_look_ups(analyzer_of, monkeypatch, lang, word):
    analyzer, looked_up = analyzer_of(lang), []
    chain, dictionary = analyzer.chain, analyzer.language.dictionary

    class Counting(dict):
        def get(self, key, default=None):
            looked_up.append(key)
            return super().get(key, default)

    monkeypatch.setattr(dictionary, "common", Counting(dictionary.common))
    list(chain.trace(f"progess{word[0]}"))
    assert looked_up
    looked_up.clear()
    assert len(list(chain.trace(word))) == 1
    assert len(looked_up) <= 12


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("pelnty", "swap"),
        ("plennty", "double"),
        ("plenyt", "swap"),
        ("plety", "missing"),
        ("plenxty", "extra"),
        ("plwnty", "key"),
        ("planty", "vowel"),
        ("plenzy", None),
        ("blenty", None),
        ("plent", None),
        ("plents", None),
    ],
)
def test_kinds_of_slip(typed, kind):
    assert slip(typed, "plenty") == kind
