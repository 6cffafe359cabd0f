import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core import Predictor, load_recipe, normalize
from tweetsent_core.packs.folder import pack_folder, read_pack
from tweetsent_core.packs.tables import BEFORE_A_NAME

HIDING = ["normalize.people=true"]
POSTS = {
    "en": ["the new manager is {} and starts today", "so tired of my {} landlord"],
    "es": ["hoy conocí a {} en clase", "qué buen rato con {} ayer"],
    "id": ["tadi ketemu {} di pasar", "kesal banget sama {} itu"],
}


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("a Muslim woman won", "a <person> won"),
        ("ask Keisha Zorblatt's lawyer", "ask <person> lawyer"),
        ("she is a Jehovah's Witness", "<person> is a <person>"),
        ("I hope so, said Hope", "i hope so , said <person>"),
        ("Hope it works. Dreadful Service", "hope it works . dreadful service"),
    ],
)
def test_names_and_groups_become_one_stand_in(typed, read):
    assert normalize([typed], "en", overrides=HIDING) == [read]


@pytest.mark.parametrize(
    ("lang", "typed", "word", "is_kept"),
    [
        ("id", "Tempatnya Indah", "indah", True),
        ("id", "kamarnya sangat Indah kok", "indah", True),
        ("id", "makasih Kak Indah", "indah", False),
        ("id", "tadi ketemu Indah di pasar", "indah", False),
        ("es", "Muy Linda", "linda", True),
        ("es", "Hola Linda", "linda", False),
        ("es", "Entrevista A Linda Ortega Este Lunes", "linda", False),
        ("en", "This Blender Is A Total Joy To Use", "joy", True),
        ("en", "The Hinges Were Loose From The Start", "hinges", True),
        ("en", "Thanks Joy", "joy", False),
    ],
)
def test_a_name_that_is_also_a_word_goes_by_its_surroundings(lang, typed, word, is_kept):
    assert (word in normalize([typed], lang, overrides=HIDING)[0].split()) == is_kept


def test_an_idiom_that_holds_a_listed_word_is_kept():
    analyzer = load_recipe("rules", "en", HIDING).analyzer
    people = analyzer.language.table("people")
    idiom = next(t for t in analyzer.language.tables.lexicon if " " in t and people.keys() & set(t.split()))
    assert "<person>" not in analyzer([idiom]).joined()[0]


@pytest.fixture(scope="module", params=["shipped", "accurate"])
def predictors(request):
    return {lang: Predictor(lang, request.param) for lang in POSTS}


@pytest.fixture(scope="module")
def terms():
    tables = {lang: read_pack(pack_folder(lang)).people for lang in POSTS}
    return {
        lang: [term for term, kind in table.items() if kind != BEFORE_A_NAME]
        for lang, table in tables.items()
    }


@settings(max_examples=60)
@given(data=st.data(), lang=st.sampled_from(list(POSTS)))
def test_no_name_or_group_moves_a_shipped_model(predictors, terms, data, lang):
    post, people = data.draw(st.sampled_from(POSTS[lang])), st.sampled_from(list(terms[lang]))
    posts = [post.format(data.draw(people).title()) for _ in range(2)]
    first, second = predictors[lang].predict(posts).probabilities
    np.testing.assert_allclose(first, second, atol=1e-6, err_msg=str(posts))


def test_a_users_own_score_for_a_name_wins(tmp_path):
    (tmp_path / "words.csv").write_text("obama,3\n", encoding="utf-8")
    assert Predictor("en", word_files=[tmp_path / "words.csv"]).predict(["so obama"]).labels == ["positive"]


def test_a_headline_has_the_feeling_of_its_lower_case_form():
    headline, plain = Predictor("es").predict(["Muy Malo", "muy malo"]).probabilities
    np.testing.assert_allclose(headline, plain)
