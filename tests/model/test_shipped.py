import json
import re

import pytest

from tweetsent_core import Predictor
from tweetsent_core.model_choice import shipped_model
from tweetsent_core.packs.folder import SHIPPED_MODEL, load_tables, pack_folder

CASES = {
    "en": {
        "the crew was not friendly": 0,
        "pretty view but the food was disgusting": 0,
        "doors open at 7": 1,
        "404": 1,
        "not bad": 2,
        "bus 😍": 2,
    },
    "es": {"la cama no es cómoda": 0, "feo pero el trato es excelente": 2, "abre a las 7": 1, "el bus 😡": 0},
    "id": {"kasurnya tidak nyaman": 0, "mahal tapi rasanya enak sekali": 2, "rapat jam 7": 1, "busnya 😡": 0},
}


@pytest.mark.parametrize("lang", CASES)
def test_it_keeps_what_the_rules_get_right(lang):
    assert Predictor(lang).predict(list(CASES[lang])).classes.tolist() == list(CASES[lang].values())


@pytest.mark.parametrize(
    ("lang", "posts"),
    [
        ("en", ["not terrible at all", "it isn't awful", "never rude", "zero complaints"]),
        ("es", ["no es horrible", "nada aburrido", "no fue grosero"]),
        ("id", ["tidak buruk", "gak jelek kok", "tidak kotor"]),
    ],
)
def test_a_negated_bad_word_is_not_negative(lang, posts):
    assert "negative" not in Predictor(lang).predict(posts).labels


@pytest.mark.parametrize("lang", CASES)
def test_it_holds_the_packs_present_tables(lang):
    held, now = shipped_model(lang).analyzer.language.tables, load_tables(pack_folder(lang), lang)
    for name in vars(now).keys() - {"neighbours"}:
        both = (json.loads(json.dumps(getattr(each, name), default=vars)) for each in (held, now))
        is_same = next(both) == next(both)
        assert is_same, name


@pytest.mark.parametrize("lang", CASES)
def test_it_is_small_and_knows_no_handle_or_link(lang):
    assert (pack_folder(lang) / SHIPPED_MODEL).stat().st_size <= 10_000_000
    terms = [
        term for feature in shipped_model(lang).features.values() for term in getattr(feature, "terms_", ())
    ]
    assert len(terms) > 5_000
    assert [term for term in terms if re.search(r"@\w\w|https?:/|www\.|\w\.com|t\.co", term)] == []


def test_models_load_only_when_their_language_occurs(monkeypatch):
    loaded = []
    monkeypatch.setattr(
        "tweetsent_core.model_choice.shipped_model", lambda c: loaded.append(c) or shipped_model(c)
    )
    Predictor().predict(["la comida estaba muy buena"])
    assert loaded == ["es"]
