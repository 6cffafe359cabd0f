"""Which model answers a post, and what happens where none does."""

import dataclasses
import json
import pickle

import numpy as np
import pytest

from tweetsent_core import InputError, Model, Predictor, UsageError, evaluate, monitor, predict_files, train
from tweetsent_core.language import Language
from tweetsent_core.packs.folder import RESOURCES, read_settings, rows
from tweetsent_core.packs.tables import Tables

ENGLISH, SPANISH = "what a lovely day", "qué pésimo servicio, lo odio con toda mi alma"
PORTUGUESE, RUSSIAN = "Não gostei do atendimento, demorou muito", "Это наш дом 😍"
UNPLACED = ["😍", "12:30", "Garcia, Chicago", r"¯\_(ツ)_/¯", "@ann", "Zuvira Nwosuchi 😍"]
UNPLACED += ["@ Zuviraton, Texas", "Emily Nwosuchi", "#PNGT"]
UNREAD = ["Huduma mbaya kabisa, sitarudi tena", "খুব খারাপ সেবা", "చాలా చెడ్డ సేవ", "แย่มาก", "Mbaya"]
CHECKED = [PORTUGUESE, RUSSIAN, "Scheiße", "Service schlecht", "差", "iPhone 太差了", "Ужасно"]


class Taught(Model):
    """Stands for a trained model, which may have learned any words."""


@pytest.fixture(scope="module")
def rules():
    return Predictor(model="rules")


@pytest.fixture(scope="module")
def model_of(analyzer_of):
    return lambda lang: Taught(analyzer_of(lang))


def answered_in(predictor, posts):
    """Each post's language, or None where it got no answer."""
    result = predictor.predict(posts)
    return [lang if label else None for label, lang in zip(result.labels, result.languages, strict=True)]


def test_a_language_with_no_pack_gets_no_answer(rules):
    result = rules.predict([PORTUGUESE, ENGLISH, "", RUSSIAN])
    assert (result.labels, result.languages) == (["", "positive", "", ""], ["xx", "en", "", "xx"])
    assert np.isnan(result.probabilities[0]).all()
    assert result.unanswered == {"xx": 2}
    explained = rules.explain(PORTUGUESE)
    assert (explained.prediction, explained.probabilities, explained.language) == ("", {}, "xx")


def test_posts_that_cannot_be_placed_are_answered(rules):
    assert rules.predict(UNPLACED).labels[:3] == ["positive", "neutral", "neutral"]
    assert None not in answered_in(rules, UNPLACED)


@pytest.mark.parametrize("model", [None, "rules"])
def test_letters_that_no_model_reads_get_no_answer(model):
    predictor, posts = Predictor(model=model), [*UNREAD, *CHECKED]
    assert predictor.predict(posts).unanswered == {"xx": len(posts)}
    assert [predictor.explain(post).prediction for post in posts] == [""] * len(posts)


@pytest.mark.parametrize("lang", ["auto", "xx"])
def test_the_encoder_answers_only_in_the_languages_that_it_was_checked_in(lang):
    predictor, unread = Predictor(lang, "accurate"), [*UNREAD, "सेवा धेरै नराम्रो छ", "Þjónustan var hræðileg"]
    expected = [None] * len(unread) + ["xx"] * (len(CHECKED) + 1)
    assert answered_in(predictor, [*unread, *CHECKED, "😍"]) == expected
    assert [answered_in(predictor, [post])[0] for post in [*unread, *CHECKED, "😍"]] == expected


def test_the_checked_languages_are_those_with_posts_to_check():
    written = {cells[0] for _, cells in rows(RESOURCES / "labels" / "other-languages-written.tsv")}
    assert set(read_settings(RESOURCES / "xx").encoder_checked_in) == written | {"en", "es", "id", "pt"}


def test_a_pack_without_a_lexicon_answers_only_for_emoji(analyzer_of):
    empty = dataclasses.replace(analyzer_of("xx").language.tables, code="de", wordfreq="de")
    model = Model(dataclasses.replace(analyzer_of("xx"), language=Language(empty)))
    for predictor in (Predictor("de", model), Predictor(model=model), Predictor("xx")):
        result = predictor.predict(["Das Essen war leider kalt", "😡"])
        assert (result.labels, result.unanswered.total()) == (["", "negative"], 1)


@pytest.mark.parametrize("targets", [None, ["Zuvira"] * 3])
def test_a_named_language_does_not_read_another_script(targets):
    result = Predictor("en").predict(["খুব খারাপ সেবা", "awful Zuvira 差", r"great ¯\_(ツ)_/¯"], targets)
    assert (result.labels, result.unanswered) == (["", "negative", "positive"], {"xx": 1})


@pytest.mark.parametrize("lang", ["en", "xx"])
def test_a_named_language_holds_for_every_post(lang, model_of):
    assert answered_in(Predictor(lang, model_of(lang)), [PORTUGUESE, SPANISH]) == [lang, lang]


def test_a_model_answers_what_may_be_in_its_language(model_of):
    predictor, short = Predictor(model=model_of("en")), ["no", "ok", "me no like", "so sad", "lol", *UNPLACED]
    assert answered_in(predictor, short) == ["en"] * len(short)
    assert predictor.predict([SPANISH, PORTUGUESE, None]).unanswered == {"es": 1, "xx": 1}


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        (["es", "en"], ["en", "es", None, "es"]),
        (["xx"], ["xx", "xx", "xx", "xx"]),
        (["en", "xx"], ["en", None, "xx", "xx"]),
        (["en", "rules"], ["en", "es", None, "xx"]),
        (["rules", "xx"], ["en", "es", "xx", "xx"]),
    ],
)
def test_each_language_may_have_its_model(models, expected, model_of):
    predictor = Predictor(model=[name if name == "rules" else model_of(name) for name in models])
    assert (
        answered_in(pickle.loads(pickle.dumps(predictor)), [ENGLISH, SPANISH, PORTUGUESE, "😍"]) == expected
    )


def test_a_model_is_told_its_posts_without_its_pack(analyzer_of):
    analyzer = dataclasses.replace(analyzer_of("xx"), language=Language(Tables("pt", wordfreq="pt")))
    assert answered_in(Predictor(model=Taught(analyzer)), [PORTUGUESE, ENGLISH]) == ["pt", None]


def test_a_language_without_a_pack_is_refused_with_the_way_to_read_it():
    with pytest.raises(UsageError, match=r"no language named 'pt'.*'xx' with the model 'accurate'"):
        Predictor("pt")


def test_two_models_for_one_language_are_refused(model_of):
    english = model_of("en")
    for lang, models in [
        ("auto", [english, english]),
        ("auto", ["rules", "shipped"]),
        ("en", [english, "rules"]),
    ]:
        with pytest.raises(UsageError, match="one for each language"):
            Predictor(lang, models)


def test_unanswered_posts_are_counted_apart_from_empty_ones(rules, tmp_path, caplog, read_rows):
    (tmp_path / "in.csv").write_text(f'id,text\n1,{ENGLISH}\n2,"{PORTUGUESE}"\n3,\n', encoding="utf-8")
    counts = predict_files([tmp_path / "in.csv"], tmp_path / "out.csv", rules)
    assert counts == {"positive": 1, "unanswered": 1, "": 1}
    assert list(read_rows(tmp_path / "out.csv")[1].values())[2:] == ["", "", "", "", "xx"]
    assert "1 post in a language with no pack" in caplog.text
    assert 'model="accurate"' in caplog.text


def test_an_evaluation_says_what_got_no_answer(rules):
    result = evaluate(rules.predict([ENGLISH, PORTUGUESE, RUSSIAN, ""]), ["pos", "neg", "", "pos"])
    assert (result.posts, result.unanswered, result.left_out) == (1, {"xx": 1}, 2)
    with pytest.raises(InputError, match="No answer for 1 post"):
        evaluate(rules.predict([PORTUGUESE]), ["neg"])


@pytest.mark.parametrize("options", [{"model": "rules"}, {"overrides": {"monitor.sentiment": "recipe"}}])
def test_the_monitor_leaves_unanswered_posts_out_and_says_so(options, tmp_path, caplog):
    english = ["my luggage is lost, awful", "awful, they lost our luggage", "lost luggage again, terrible"]
    result = monitor([*english, *[PORTUGUESE] * 4], reposts=[0] * 3 + [500] * 4, **options)
    assert [topic.posts for topic in result.topics] == [[0, 1, 2]]
    assert json.loads(json.dumps(result.post_columns(), allow_nan=False))["p_neutral"][3:] == [None] * 4
    result.save(tmp_path / "out")
    assert "4 posts got no answer" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "4 posts in a language with no pack" in caplog.text
    with pytest.raises(InputError, match="nothing to monitor"):
        monitor([PORTUGUESE, RUSSIAN], **options)


def test_the_monitor_gives_a_model_only_its_language(model_of):
    assert monitor([ENGLISH, SPANISH], model=model_of("en")).predictions.unanswered == {"es": 1}


def test_the_command_takes_several_models(run_cli, linear_model, tmp_path):
    linear_model.save(tmp_path / "en.tweetsent")
    alone = run_cli("explain", SPANISH, "-m", "en.tweetsent")
    assert alone.stdout == "no answer; language es\n"
    assert "add another --model" in alone.stderr
    both = run_cli("predict", "--text", SPANISH, "-m", "rules", "-m", "en.tweetsent")
    assert both.stdout.splitlines()[1].split(",")[-5::4] == ["negative", "es"]


def test_a_model_with_no_word_lists_reads_only_the_scripts_that_it_learned_from():
    texts, labels = ["muito bom", "очень плохо", "bom demais", "плохо совсем"], ["positive", "negative"] * 2
    predictor = Predictor(model=train(texts * 10, labels * 10, "xx"))
    assert predictor.predict(["que bom", "так плохо", "แย่มาก"]).labels == ["positive", "negative", ""]
