import pickle
import subprocess
import sys

import pytest

from tweetsent_core import InputError, UsageError, predict, train

spacy = pytest.importorskip("spacy")


def pipeline(code, **config):
    nlp = spacy.blank(code)
    nlp.add_pipe("tweetsent", config=config)
    return nlp


def test_it_needs_no_import_and_costs_other_pipelines_nothing():
    program = (
        "import spacy, sys; nlp = spacy.blank('en'); print('tweetsent_core.recipe' in sys.modules);"
        "nlp.add_pipe('tweetsent'); print(nlp('I love this')._.sentiment)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "positive"]


def test_pipe_gives_what_predict_gives(english):
    texts = english.texts[:25]
    docs, expected = list(pipeline("en").pipe(texts, batch_size=10)), predict(texts, "en")
    assert [doc._.sentiment for doc in docs] == expected.labels
    assert [list(doc._.sentiment_probabilities.values()) for doc in docs] == expected.probabilities.tolist()
    assert list(docs[0]._.sentiment_probabilities) == ["negative", "neutral", "positive"]


def test_an_empty_doc_has_no_answer():
    doc = pipeline("en", model="rules")(" ")
    assert (doc._.sentiment, doc._.sentiment_probabilities, doc._.sentiment_lang) == (None, None, None)


@pytest.mark.parametrize(("code", "config"), [("es", {}), ("xx", {}), ("en", {"lang": "es"})])
def test_the_language(code, config):
    doc = pipeline(code, model="rules", **config)("el servicio es horrible y no me gusta")
    assert (doc._.sentiment, doc._.sentiment_lang) == ("negative", "es")


def test_a_saved_pipeline_carries_its_model_and_words(linear_model, tmp_path):
    model, words = tmp_path / "m.tweetsent", tmp_path / "words.csv"
    linear_model.save(model)
    words.write_text("term,score\nblorp,-4\n")
    config = {"model": str(model), "word_files": [str(words)]}
    expected = predict(["so blorp"], "en", model, [words]).probabilities[0].tolist()
    assert expected != linear_model.predict(["so blorp"]).probabilities[0].tolist()
    nlp = pipeline("en", **config)
    nlp.to_disk(tmp_path / "first")
    model.unlink()
    words.unlink()
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    copies = [
        spacy.load(tmp_path / "second"),
        pipeline("en", **config).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    for copy in copies:
        assert list(copy("so blorp")._.sentiment_probabilities.values()) == expected


def test_saving_over_a_pipeline_drops_its_model(linear_model, tmp_path):
    linear_model.save(tmp_path / "m.tweetsent")
    pipeline("en", model=str(tmp_path / "m.tweetsent")).to_disk(tmp_path / "nlp")
    pipeline("en", model="rules").to_disk(tmp_path / "nlp")
    shares = spacy.load(tmp_path / "nlp")("good")._.sentiment_probabilities
    assert list(shares.values()) == predict(["good"], "en", "rules").probabilities[0].tolist()


def test_bad_config(tmp_path):
    with pytest.raises(UsageError, match="no language named 'de'"):
        pipeline("de")
    with pytest.raises(InputError, match="no model file"):
        pipeline("en", model=str(tmp_path / "none.tweetsent"))("good")


def test_a_spans_key_marks_the_sentiment_words():
    nlp = spacy.blank("en")
    nlp.add_pipe("tweetsent", config={"spans_key": "sentiment"})
    doc = nlp("Lovely crew, but a rip off")
    spans = doc.spans["sentiment"]
    assert [(span.text, span.label_) for span in spans] == [("Lovely", "positive"), ("rip off", "negative")]


def test_own_labels_can_stand_beside_sentiment(tmp_path):
    model = train(
        ["blim", "grod"] * 3, ["joy", "anger"] * 3, "xx", "linear", overrides=["classes=[joy, anger]"]
    )
    model.save(tmp_path / "m.tweetsent")
    nlp = pipeline("en", model="rules")
    config = {"lang": "xx", "model": str(tmp_path / "m.tweetsent"), "attribute": "emotion"}
    nlp.add_pipe("tweetsent", "emotion", config=config)
    doc = nlp("grod is good")
    assert (doc._.sentiment, doc._.emotion) == ("positive", "anger")
    assert list(doc._.emotion_probabilities) == ["joy", "anger"]
