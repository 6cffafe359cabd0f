import random
import runpy
from functools import cache
from pathlib import Path

import pytest

from tweetsent_core import load_model, train
from tweetsent_core.errors import UsageError
from tweetsent_core.workflows.normalize import TextNormalizer

normalizer = cache(lambda lang, *overrides: TextNormalizer(lang, overrides=overrides))


@pytest.mark.parametrize(
    ("lang", "typed", "meant"),
    [
        ("en", "chirstmas", "christmas"),
        ("en", "dissapointment", "disappointment"),
        ("en", "ebautiful", "beautiful"),
        ("es", "enfemedades", "enfermedades"),
        ("es", "educasion", "educación"),
        ("id", "tersbeut", "tersebut"),
        ("id", "pelanyanan", "pelayanan"),
    ],
)
def test_slips_are_corrected(lang, typed, meant):
    (piece,) = normalizer(lang).trace(typed)
    assert piece.normalized == meant


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", "Chirstmas CHIRSTMAS @chirstmas funfair importante informasi"),
        ("es", "vacunan president jajajajaja"),
        ("id", "pelonggaran informal gmenarik"),
    ],
)
def test_names_handles_valid_words_and_other_languages_stay(lang, words):
    assert normalizer(lang).normalize(words.split()) == words.lower().split()


def test_a_protected_word_stays(tmp_path):
    words = tmp_path / "words.tsv"
    words.write_text("protected\tprogess\n")
    assert TextNormalizer("en", word_files=[words]).normalize(["progess chirstmas"]) == ["progess christmas"]


def test_a_corrected_word_is_looked_up_and_credited():
    (piece,) = normalizer("es").trace("horirbles")
    assert (piece.normalized, piece.tokens[0].base, piece.steps[-1]) == ("horribles", "horrible", "spelling")


def test_unknown_neighbours_keep_a_word_but_not_from_another_post():
    strange = "qzkwv xqzzkv wvkqz"
    posts = [f"{strange} hapyp {strange}", strange, "hapyp", strange]
    among, _, alone, _ = normalizer("en", "normalize.spelling.weights.strange_neighbours=3").normalize(posts)
    assert ("hapyp" in among, alone) == (True, "happy")


def test_neighbours_settle_a_confusion():
    posts = ["ur a star", "ur star", "it will b fine", "plan b", "we will", "b", "2 cats", "going 2 bed"]
    assert normalizer("en").normalize(posts) == [
        "you're a star", "your star", "it will be fine", "plan b", "we will", "b", "2 cats", "going to bed",
    ]  # fmt: skip


def test_tokens_of_a_norm_file_see_their_neighbours():
    lines = normalizer("en").normalize_tokens(["will", "b", "#b", "chirstmas!", "", ":d"])
    assert [normal for _, normal, _ in lines] == ["will", "be", "#b", "christmas!", "", ":d"]


def test_joined_tokens_go_on_the_first_line():
    lines = normalizer("en", "normalize.phrases=true").normalize_tokens(["a", "rip", "off", "today"])
    assert [normal for _, normal, _ in lines] == ["a", "rip_off", "", "today"]


def test_a_saved_model_corrects_as_before(tmp_path):
    posts, labels = ["so happy", "so sad", "a table"] * 4, ["positive", "negative", "neutral"] * 4
    train(posts, labels, "en").save(tmp_path / "m.tweetsent")
    analyzer = load_model(tmp_path / "m.tweetsent").analyzer
    assert analyzer(["it will b chirstmas"]).joined() == ["it will be christmas"]


@pytest.mark.parametrize("setting", ["weights.swaped=1", "confusions=[{typed: b, meant: be, after: to}]"])
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(UsageError, match=f"normalize.spelling.{setting[:7]}"):
        normalizer("en", f"normalize.spelling.{setting}").normalize(["a post"])


def test_full_confidence_changes_nothing():
    assert normalizer("en", "normalize.spelling.confidence=1").normalize(["chirstmas"]) == ["chirstmas"]


def test_a_pack_with_no_words_is_left_alone():
    assert normalizer("xx", "normalize.spelling.method=learned").normalize(["qzkwvv"]) == ["qzkwvv"]


@pytest.mark.parametrize("method", ["learned", "ranker"])
def test_most_slips_are_repaired_whatever_else_is_in_the_batch(analyzer_of, method):
    language, chance = analyzer_of("en").language, random.Random(1)
    meant = chance.sample([w for w, z in language.dictionary.common.items() if z > 4 and len(w) > 6], 100)
    typist = runpy.run_path(str(Path(__file__).parents[3] / "tools" / "typist.py"))["Typist"]
    typed = list(map(typist(language, {}, chance).mistype, meant))
    setting = f"normalize.spelling.method={method}"
    together = TextNormalizer("en", overrides=[setting]).normalize(typed)
    assert together == [normalizer("en", setting).normalize([word])[0] for word in typed]
    assert sum(got == word for got, word in zip(together, meant, strict=True)) > 65
