import pickle
import subprocess
import sys

import numpy as np
import pytest

from tweetsent_core import Predictor, UsageError, bootstrap, load_model, load_recipe, train
from tweetsent_core.packs.folder import RESOURCES
from tweetsent_plugins.classifiers.sentences import sentences


@pytest.fixture(scope="module")
def accurate():
    return Predictor(model="accurate")


def test_it_reads_the_packs_languages_and_others(accurate):
    found = accurate.predict(
        ["still no refund after three weeks", "me encantó el viaje", "jam berapa bukanya?", "",
         "Das Essen war furchtbar", "この店は本当に最高でした"]
    )  # fmt: skip
    assert found.labels == ["negative", "positive", "neutral", "", "negative", "positive"]
    assert found.languages == ["en", "es", "id", "", "xx", "xx"]


def test_a_script_that_it_has_no_pieces_for_gets_no_answer(accurate):
    post = "ᎣᏏᏲ ᏙᎯᏧ ᎦᏙ ᏕᏣᏙᎠ ᏩᏙ"
    assert accurate.predict([post]).labels == [""]
    assert accurate.explain(post).probabilities == {}


def test_an_answer_depends_on_nothing_but_its_post(accurate, english):
    texts = [*english.texts[:40], "long " * 5000, "half an emoji \ud83d"]
    together = accurate.predict(texts).probabilities
    alone = pickle.loads(pickle.dumps(accurate)).predict(texts[:-4:-1]).probabilities
    np.testing.assert_array_equal(alone, together[:-4:-1])


def test_explain_gives_each_words_part(accurate):
    found = accurate.explain("the crew were wonderful today")
    encoder, fast = found.linear
    assert max(encoder.parts[:-1], key=lambda part: part[1][2])[0] == "wonderful"
    np.testing.assert_allclose(np.sum([part for _, part in encoder.parts], axis=0), encoder.scores, atol=1e-6)
    scores = np.array(encoder.scores) + load_recipe("accurate", "en").blend.base_weight * np.array(
        fast.scores
    )
    np.testing.assert_allclose(
        np.exp(scores) / np.exp(scores).sum(), list(found.probabilities.values()), atol=1e-4
    )


@pytest.mark.parametrize("lang", ["en", "xx"])
def test_the_users_own_words_decide(tmp_path, lang):
    (tmp_path / "words.csv").write_text("zorbly,3\nwonderful,-3\n", encoding="utf-8")
    posts = ["the flight was zorbly", "the flight was wonderful"]
    found = Predictor(lang, "accurate", [tmp_path / "words.csv"]).predict(posts)
    assert found.labels == ["positive", "negative"]


def test_it_needs_neither_pytorch_nor_more_than_60_mb():
    code = "import sys, tweetsent_core as t; t.predict(['a'], 'en', 'accurate'); exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert sum(file.stat().st_size for file in (RESOURCES / "encoders").rglob("*")) < 60e6


def test_the_target_head_tells_two_targets_apart(analyzer_of):
    post = "{} was wonderful, {} lost my bag again"
    batch = analyzer_of("en")([post.format("« Norvale »", "@zuvira"), post.format("Norvale", "« @zuvira »")])
    head = load_recipe("accurate", "en", ["blend.head=target"]).blend
    assert head.probabilities(batch).argmax(axis=1).tolist() == [2, 0]


def test_the_encoder_reads_normalised_words(analyzer_of):
    batch = analyzer_of("id")(["@a @b Gk enakkk 😡😡 https://example.org !!!!!"])
    assert sentences(batch) == ["@user Tidak enak 😡!!!"]


def test_it_learns_other_labels_on_top_of_the_encoder(tmp_path):
    texts = ["I am furious", "this makes me so angry", "I'm scared", "that is terrifying"]
    overrides = ["classes=[anger, fear]", "classify.name=multilingual", "classify.c=10"]
    train(texts, ["anger", "anger", "fear", "fear"], "en", overrides=overrides).save(tmp_path / "m")
    assert load_model(tmp_path / "m").predict(["I'm so afraid", "what rage"]).labels == ["fear", "anger"]


def test_only_a_pretrained_classifier_blends():
    with pytest.raises(UsageError, match="blend: the classifier 'maxent' is not"):
        load_recipe("accurate", "en", ["blend.name=maxent"])


def test_bootstrap_teaches_a_bounded_sample_and_labels_the_rest(english):
    result = bootstrap(english.texts, "en", overrides=["seed.most_tokens=1500"])
    origins = result.corpus["origin"].to_pylist()
    assert len(origins) == len(english.texts) and 40 < origins.count("accurate") < 150
    assert english.accuracy(result.model) > 0.8


def test_bootstrap_needs_no_pack():
    felt = {"adorei": "positive", "odiei": "negative", "que horas abre": "neutral"}
    things = (
        "o filme,o hotel,a loja,o banco,o museu,a praia,o parque,o teatro,a feira,o mercado,a escola,o cinema"
    )
    posts = [f"{word} {thing} da minha cidade" for word in felt for thing in things.split(",")]
    model = bootstrap(posts).model
    assert model.lang == "xx"
    assert model.predict([f"{word} o restaurante" for word in felt]).labels == list(felt.values())
