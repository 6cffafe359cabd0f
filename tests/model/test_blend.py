import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetsent_core import Predictor, UsageError, bootstrap, load_model, load_recipe, train
from tweetsent_core.workers import Workers
from tweetsent_plugins.classifiers import multilingual
from tweetsent_plugins.classifiers.multilingual import (
    ENCODERS,
    LONGEST_WINDOW,
    SHIPPED_ENCODER,
    Multilingual,
    network,
    sentences,
)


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


def test_explain_gives_each_words_part():
    found = Predictor("en", "accurate", overrides=["blend.sure_above=1", "blend.few_words=0"]).explain(
        "the crew were wonderful today"
    )
    encoder, fast = found.linear
    assert max(encoder.parts[:-1], key=lambda part: part[1][2])[0] == "wonderful"
    np.testing.assert_allclose(np.sum([part for _, part in encoder.parts], axis=0), encoder.scores, atol=1e-6)
    scores = np.array(encoder.scores) + load_recipe("accurate", "en").blend.base_weight * np.array(
        fast.scores
    )
    np.testing.assert_allclose(
        np.exp(scores) / np.exp(scores).sum(), list(found.probabilities.values()), atol=1e-4
    )


FACTS = (
    "The shop is on the corner of Mill Road. It opens at nine and closes at six on weekdays. Buses stop "
    "across the street, and the station is ten minutes away. There are two floors, with stairs at the rear. "
    "Tables stand along the windows, and orders are taken at a counter. The menu lists soup, bread and tea. "
    "A door on the left leads to a yard, where bicycles can be parked. Cards and cash are both accepted. "
)
VERDICT = "The staff were appallingly rude, the food was rotten and I will never go back. "


def test_the_middle_of_a_long_post_counts_and_explain_shows_it(accurate):
    found = accurate.explain(FACTS + VERDICT + FACTS)
    assert accurate.predict([FACTS + FACTS]).labels == ["neutral"] and found.prediction == "negative"
    assert "never go back" in max(found.linear[0].parts[:-1], key=lambda part: part[1][0])[0]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(["good", "unbelievable", "ya.", "why?", "東京", "😡"]), min_size=1, max_size=600)
)
def test_windows_hold_each_piece_once(words):
    encoder, text = network(SHIPPED_ENCODER), " ".join(words)
    windows, pieces = encoder.windows(text), encoder._tokenizer.encode(text).ids
    assert [piece for window in windows for piece in window[1:-1]] == pieces[1:-1]
    assert max(map(len, windows)) <= LONGEST_WINDOW


def test_the_encoder_is_not_asked_about_a_short_post_that_the_fast_model_is_sure_of(accurate, monkeypatch):
    asked, vectors = [], Multilingual.vectors
    monkeypatch.setattr(
        Multilingual, "vectors", lambda self, batch: asked.extend(batch.texts) or vectors(self, batch)
    )
    sure, doubtful, long = (
        "what a wonderful, lovely day",
        "that was something else",
        "I love it, thank you! " * 10,
    )
    found = accurate.predict([sure, doubtful, long])
    assert asked == [doubtful, long]
    np.testing.assert_array_equal(found.probabilities[0], Predictor().predict([sure]).probabilities[0])
    assert ["not asked" in each.title for each in accurate.explain(sure).linear] == [True]


@pytest.mark.parametrize(("jobs", "pools"), [(1, []), (3, [3])])
def test_the_encoder_keeps_to_the_jobs_that_a_run_was_given(english, monkeypatch, jobs, pools):
    started, pool = [], multilingual.ThreadPoolExecutor
    monkeypatch.setattr(multilingual, "ThreadPoolExecutor", lambda size: started.append(size) or pool(size))
    with Workers(jobs) as workers:
        list(Predictor("en", "accurate").in_parts([(english.texts[:30], None)], workers))
    assert started == pools


def test_the_topic_encoder_groups_by_subject_across_feelings_and_languages(analyzer_of):
    posts = [
        "my suitcase was lost",
        "encontraron mi maleta, qué alegría",
        "the soup was awful",
        "supnya enak sekali",
    ]
    vectors = Multilingual(encoder="topics-1").vectors(analyzer_of("xx")(posts))
    likeness = np.corrcoef(vectors) - 2 * np.eye(len(posts))
    assert likeness.argmax(axis=1).tolist() == [1, 0, 3, 2]
    with pytest.raises(UsageError, match="knows no sentiment"):
        Predictor("en", "accurate", overrides=["blend.encoder=topics-1"]).predict(["that was something else"])


@pytest.mark.parametrize("lang", ["en", "xx"])
def test_the_users_own_words_decide(tmp_path, lang):
    (tmp_path / "words.csv").write_text("zorbly,3\nwonderful,-3\n", encoding="utf-8")
    posts = ["the flight was zorbly", "the flight was wonderful"]
    found = Predictor(lang, "accurate", [tmp_path / "words.csv"]).predict(posts)
    assert found.labels == ["positive", "negative"]


def test_it_needs_neither_pytorch_nor_a_file_of_100_mb():
    code = "import sys, tweetsent_core as t; t.predict(['a'], 'en', 'accurate'); exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert sum(file.stat().st_size for file in (ENCODERS / SHIPPED_ENCODER).iterdir()) < 100e6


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
    overrides = [
        "classes=[anger, fear]",
        "classify.name=multilingual",
        "classify.encoder=multilingual-1",
        "classify.c=10",
    ]
    train(texts, ["anger", "anger", "fear", "fear"], "en", overrides=overrides).save(tmp_path / "m")
    assert load_model(tmp_path / "m").predict(["I'm so afraid", "what rage"]).labels == ["fear", "anger"]


def test_only_a_pretrained_classifier_blends():
    with pytest.raises(UsageError, match="blend: the classifier 'maxent' is not"):
        load_recipe("accurate", "en", ["blend.name=maxent"])


def test_bootstrap_teaches_a_bounded_sample_and_labels_the_rest(english):
    result = bootstrap(english.training_texts, "en", overrides=["seed.most_tokens=1500"])
    origins = result.corpus["origin"].to_pylist()
    assert len(origins) == len(english.training_texts) and 40 < origins.count("accurate") < 150
    assert english.held_out_accuracy(result.model) > 0.8


def test_bootstrap_needs_no_pack():
    felt = {"adorei": "positive", "odiei": "negative", "que horas abre": "neutral"}
    things = (
        "o filme,o hotel,a loja,o banco,o museu,a praia,o parque,o teatro,a feira,o mercado,a escola,o cinema"
    )
    posts = [f"{word} {thing} da minha cidade" for word in felt for thing in things.split(",")]
    model = bootstrap(posts).model
    assert model.lang == "xx"
    assert model.predict([f"{word} o restaurante" for word in felt]).labels == list(felt.values())


def test_a_plain_post_of_a_few_words_keeps_its_side(accurate):
    posts = ["Muy Lento", "Muy Mala Calidad", "muy malo", "awful", "Sangat Buruk"]
    assert accurate.predict(posts).labels == ["negative"] * len(posts)
    assert accurate.predict(["Kelmo.com is awful"], "Kelmo.com").labels == ["negative"]


def test_the_encoder_is_asked_about_praise_with_a_negator_however_sure_the_fast_model_is():
    predictor = Predictor("en", "accurate", overrides=["blend.sure_above=0"])
    praise = "the crew were wonderful and I loved the lovely food"
    posts = praise, f"I did not pay, and {praise}", "the crew were not kind and I hated the awful food"
    assert [len(predictor.explain(post).linear) for post in posts] == [1, 2, 1]
