"""One post gets one answer, whichever way it comes in."""

import io
import json
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import tweetsent_core as ts
from tweetsent_core.cli.main import application
from tweetsent_core.inputs import LONGEST_RUN, in_form
from tweetsent_core.io.arrays import string_array
from tweetsent_core.io.repair import repaired, repaired_text
from tweetsent_core.reading import read_all
from tweetsent_core.sklearn import FeatureTransformer, NormalizeTransformer, RecipeClassifier
from tweetsent_core.text.intake import post_texts
from tweetsent_core.workflows.predict_files import predict_stream

DAMAGES = (
    lambda text: text.encode().decode("latin-1"),
    lambda text: repr(text.encode()),
    lambda text: json.dumps(text)[1:-1],
    lambda text: "".join(letter if letter.isascii() else f"<U+{ord(letter):04X}>" for letter in text),
)
SHAPES = (
    lambda text: {"text": text},
    lambda text: {"Tweet": text, "likes": 3},
    lambda text: {"text": "cut…", "extended_tweet": {"full_text": text}},
    lambda text: {"text": "RT @ann: cut…", "retweeted_status": {"id_str": "1", "full_text": text}},
    lambda text: {"data": {"id": "1", "text": "cut…", "note_tweet": {"text": text}}, "matching_rules": []},
    lambda text: {"text": "cut…", "extended_tweet.full_text": text},
)
WORDS = st.sampled_from(
    ["qué", "pésimo", "vergüenza", "not", "lovely", "😡", "😍", "\n", "\\", "<3", "&amp;"]
)


@st.composite
def damaged_posts(draw):
    text = " ".join(draw(st.lists(WORDS, min_size=1, max_size=5)))
    for damage in draw(st.lists(st.sampled_from(DAMAGES), max_size=2)):
        text = damage(text)
    return text


@pytest.fixture(scope="module")
def predictor():
    return ts.Predictor(model="rules")


def first_row(predictions):
    return {name: values[0] for name, values in predictions.columns().items()}


@given(st.lists(st.sampled_from([*"\\nu<>+Ubf05c'ÃÂ©ð√é", "\\u005c", "<U+003C>", "<c3>"])).map("".join))
def test_repair_is_the_same_for_one_post_and_many_and_a_second_changes_nothing(text):
    mended = repaired_text(text)
    assert repaired(string_array([text, mended])).to_pylist() == [mended, mended]


@settings(max_examples=40)
@given(text=damaged_posts(), shape=st.sampled_from(SHAPES))
def test_a_file_python_and_a_stream_agree(predictor, tmp_path_factory, text, shape):
    folder, line, sink = tmp_path_factory.mktemp("ways"), json.dumps(shape(text)), io.StringIO()
    (folder / "in.jsonl").write_text(line)
    assert read_all([folder / "in.jsonl"]).texts == post_texts([shape(text)])
    ts.predict_files([folder / "in.jsonl"], folder / "out.jsonl", predictor, jobs=1)
    predict_stream(io.BytesIO(line.encode()), sink, predictor)
    answer = first_row(predictor.predict([shape(text)]))
    for written in ((folder / "out.jsonl").read_text("utf-8"), sink.getvalue()):
        assert {name: json.loads(written)[name] or None for name in answer} == {
            name: value or None for name, value in answer.items()
        }
    assert first_row(predictor.predict(pa.array([text]))) == first_row(predictor.predict([{"text": text}]))
    assert predictor.explain(shape(text)).prediction == answer["prediction"]


def test_the_text_options_repair():
    def printed(*command):
        return CliRunner().invoke(application([]), list(command)).stdout

    assert ",negative," in printed("predict", "-m", "rules", "--text", "<U+1F621>")
    assert printed("explain", "-m", "rules", "<U+1F621>").startswith("negative")
    assert printed("normalize", "-l", "es", "--text", "quÃ© dÃ\xada") == "qué día\n"


def fitted(model, posts):
    return model.predict(posts).probabilities.tolist()


CALLS = {
    "predict": lambda posts, _: ts.predict(posts, model="rules").probabilities.tolist(),
    "explain": lambda posts, _: ts.explain(posts[0], "es", "rules"),
    "normalize": lambda posts, _: ts.normalize(posts, "es"),
    "trace": lambda posts, _: ts.TextNormalizer("es").trace(posts[0]),
    "train": lambda posts, labels: fitted(ts.train(posts, labels, "es", pool=posts[:9]), posts),
    "bootstrap": lambda posts, _: ts.bootstrap(posts, "es", "lexicon-em").corpus["text"].to_pylist(),
    "monitor": lambda posts, _: ts.monitor(posts, "es", model="rules").topic_columns()["typical_post"],
    "shares": lambda posts, _: list(ts.estimate_shares(posts, lang="es", model="rules").columns()["share"]),
    "suggest": lambda posts, _: ts.suggest_entries(posts, "es"),
    "normalizer": lambda posts, _: NormalizeTransformer("es").transform(posts),
    "features": lambda posts, _: FeatureTransformer(lang="es").fit(posts).transform(posts).sum(),
    "classifier": lambda posts, y: RecipeClassifier("es").fit(posts, y).predict_proba(posts).tolist(),
}


@pytest.mark.parametrize("call", CALLS)
def test_every_function_reads_damaged_records_as_the_clean_texts(call, sample_of):
    texts, labels = ["😡", *sample_of("es").texts[1:80]], sample_of("es").labels[:80]
    records = [SHAPES[n % 6](DAMAGES[1 + n % 3](text)) for n, text in enumerate(texts)]
    assert CALLS[call](records, labels) == CALLS[call](texts, labels)


def test_spacy_marks_the_words_of_a_damaged_post():
    nlp = pytest.importorskip("spacy").blank("es")
    nlp.add_pipe("tweetsent", config={"model": "rules", "spans_key": "words"})
    doc = nlp("QuÃ© pÃ©simo servicio")
    assert doc._.sentiment == "negative"
    assert [span.text for span in doc.spans["words"]] == ["pÃ©simo"]


@pytest.mark.parametrize(
    "record", [{"id": 1}, {"id": 1, "comments": 5}, {"data": [{"text": "a"}, {"text": "b"}]}]
)
def test_a_record_without_one_text_is_refused(record):
    with pytest.raises(ts.InputError):
        post_texts([record])


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"id": 13, "text": 404}, "404"),
        ({"id": 13, "text": 0}, "0"),
        ({"id": 13, "text": 2.5}, "2.5"),
        ({"id": 13, "text": True}, "true"),
        ({"id": 13, "text": None}, ""),
        ({"title": "Q&amp;A failed", "selftext": "Awful day", "subreddit": "a"}, "Q&A failed\nAwful day"),
        ({"title": "Lovely view", "selftext": "", "subreddit": "a"}, "Lovely view"),
        ({"title": "Lovely view", "selftext": "[removed]", "subreddit": "a"}, "Lovely view"),
    ],
)
def test_a_record_gives_the_text_that_a_file_of_it_would(record, text, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    assert post_texts([record]) == read_all([tmp_path / "in.jsonl"]).texts == [text]


def test_a_record_from_a_frame_with_an_empty_cell_is_an_empty_post():
    assert post_texts([{"id": 1, "text": float("nan")}, {"id": 2, "text": "fine"}]) == ["", "fine"]


@pytest.mark.parametrize("form", ["NFC", "NFKC", "NFKD"])
def test_unicode_is_normalised_as_usual_but_never_a_long_run_of_marks_at_once(form):
    prose = "cafe\u0301 \uff21 q\u0301\u0316 " * LONGEST_RUN
    assert in_form(form, prose) == unicodedata.normalize(form, prose)
    # Sorting these two kinds of mark is what takes quadratic time.
    marks = "\u0301" * LONGEST_RUN + "\u0316" * LONGEST_RUN
    assert in_form(form, marks) == marks != unicodedata.normalize(form, marks)
