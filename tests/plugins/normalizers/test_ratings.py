import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core import Predictor, load_recipe

RATINGS = ["normalize.ratings=true"]


@pytest.fixture(scope="module")
def analyzers():
    return {lang: load_recipe("rules", lang, RATINGS).analyzer for lang in ("en", "es", "id")}


@pytest.mark.parametrize(
    ("lang", "typed", "read"),
    [
        ("en", "the pie was 1/10", "the pie was terrible"),
        ("en", "the hotel was 9/10", "the hotel was excellent"),
        ("en", "I give it -10/10", "i give it - terrible"),
        ("en", "-10/10 never again", "- terrible never again"),
        ("en", "service -10/10", "service - 10/10"),
        ("en", "service - 10/10", "service - excellent"),
        ("en", "my rating - 10/10", "my rating - excellent"),
        ("en", "decor 8.5/10", "decor good"),
        ("en", "tea 2/5, cake 5/5", "tea bad , cake excellent"),
        ("en", "I rate it 4 out of 5 stars", "i rate it good"),
        ("en", "the kettle: ★★☆☆☆", "the kettle : bad"),
        ("en", "a kettle ⭐⭐⭐⭐⭐", "a kettle excellent"),
        ("es", "le doy 0 estrellas", "le doy pésimo"),
        ("es", "la nota es 9,5/10", "la nota es excelente"),
        ("id", "saya kasih bintang 2", "saya kasih jelek"),
    ],
)
def test_a_rating_is_read_as_its_grade(analyzers, lang, typed, read):
    assert analyzers[lang]([typed]).joined() == [read]


@pytest.mark.parametrize(
    ("lang", "typed"),
    [
        ("en", "the parcel is due on 2/10"),
        ("en", "9/10 times the bus is here by eight"),
        ("en", "the council met today to vote on the plan (1/5)"),
        ("en", "we stayed at a 4 star hotel by the station"),
        ("en", "fix the login and I will give 4 stars"),
        ("en", "open 24/7, and 1 of 5 tills is staffed"),
        ("en", "delivery date: 10/10"),
        ("en", "a middling 6/10"),
        ("en", "new post ⭐ link below"),
        ("es", "abrimos el viernes 9/10 a las ocho"),
        ("es", "no merece ni 1 estrella"),
        ("es", "es impropio de un 5 estrellas"),
        ("id", "rapat hari Senin (5/10) di kantor"),
        ("id", "menginap di hotel bintang 2"),
    ],
)
def test_dates_threads_hotels_and_promises_are_left_alone(analyzers, analyzer_of, lang, typed):
    assert analyzers[lang]([typed]).joined() == analyzer_of(lang)([typed]).joined()


@given(
    st.lists(
        st.lists(st.sampled_from(["5", "0/10", "star", "★", "☆", "out", "of", "ten", "-", "/", "rate", "."]))
    )
)
def test_a_rating_never_reaches_into_another_post(analyzers, posts):
    texts, read = [" ".join(words) for words in posts], analyzers["en"]
    assert read(texts).joined() == [read([text]).joined()[0] for text in texts]


@pytest.mark.parametrize("model", ["shipped", "accurate"])
@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_the_shipped_models_follow_a_bare_rating(lang, model):
    assert Predictor(lang, model).predict(["1/10", "10/10"]).labels == ["negative", "positive"]


def test_a_users_own_score_for_a_rating_wins(tmp_path):
    (tmp_path / "words.csv").write_text("7/10,-3\n", encoding="utf-8")
    assert Predictor("en", word_files=[tmp_path / "words.csv"]).predict(["7/10"]).labels == ["negative"]


def test_a_bare_rating_needs_no_language():
    assert Predictor().predict(["1/10", "10/10", "★☆☆☆☆", "12:30"]).labels == [
        "negative",
        "positive",
        "negative",
        "neutral",
    ]
