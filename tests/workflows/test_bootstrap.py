import csv
import multiprocessing
from itertools import zip_longest

import numpy as np
import pytest

from tweetsent_core import (
    InputError,
    OutputError,
    Predictor,
    ReadOptions,
    UsageError,
    bootstrap,
    bootstrap_files,
    load_model,
)
from tweetsent_core.annotation.desk import LabelDesk
from tweetsent_core.learning import pipeline

RESULTS = ["corpus.csv", "model.tweetsent", "recipe.yaml", "report.html", "to_label.csv"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("lang", ["en", "es", "id"])
def test_lexicon_em_gives_three_classes_with_no_author_column(lang, sample_of):
    result = bootstrap(sample_of(lang).training_texts, lang, "lexicon-em")
    assert min(result.summary.corpus.values()) > 30
    assert sample_of(lang).held_out_accuracy(result.model) > 0.7


def test_the_corpus_gives_label_confidence_and_origin(bootstrapped, english):
    corpus = bootstrapped.corpus.to_pydict()
    assert corpus["text"] == english.texts
    assert {"rules", "expansion"} <= set(corpus["origin"]) <= {"rules", "emoticons", "expansion"}
    assert 1 / 3 <= min(corpus["confidence"]) < max(corpus["confidence"]) <= 1


def test_the_default_stays_close_to_the_shipped_model_on_a_small_pool(english):
    adapted = bootstrap(english.texts[:100], "en").model
    assert (
        np.mean(adapted.predict(english.texts).classes == Predictor("en").predict(english.texts).classes)
        > 0.95
    )


def test_wicaksono2014_takes_neutral_posts_from_news_accounts(english):
    authors = [
        "reuters" if label == "neutral" and row % 2 else "" for row, label in enumerate(english.labels)
    ]
    result = bootstrap(english.texts, "en", "wicaksono2014", authors=authors)
    corpus = result.corpus.to_pylist()
    assert {row["origin"] for row in corpus if row["label"] == "neutral"} == {"accounts"}
    assert {row["origin"] for row in corpus if row["label"] != "neutral"} == {"lexicon", "expansion"}
    assert result.summary.seeders[-1].coverage < 0.25
    assert len(corpus) < len(english.texts)


def test_empty_and_repeated_posts_are_counted_and_not_learned_from(english, bootstrapped):
    result = bootstrap([*english.texts, None, "", *[english.texts[0]] * 500], "en", "lexicon-em")
    assert (result.summary.empty, result.summary.repeats, result.corpus.num_rows) == (2, 500, 920)
    expected = bootstrapped.model.predict(english.texts).probabilities
    np.testing.assert_allclose(result.model.predict(english.texts).probabilities, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("texts", "recipe", "message"),
    [
        ([], "default", "no posts"),
        (["", None], "default", "0 different posts"),
        (["lovely", "awful"] * 50, "default", "2 different posts.*use predict"),
        ([f"lovely {n}" for n in range(50)], "lexicon-em", "No post was seeded as negative.*`word_files`"),
        (
            [f"{w} {n}" for n in range(50) for w in ("lovely", "awful")],
            "wicaksono2014",
            "neutral.*author column",
        ),
    ],
)
def test_a_pool_that_will_not_do_says_what_to_do(texts, recipe, message):
    with pytest.raises(InputError, match=message):
        bootstrap(texts, "en", recipe)


def test_the_saved_recipe_gives_the_same_bytes_again(english, tmp_path):
    bootstrap_files(
        [english.path], tmp_path / "a", "en", "lexicon-em", overrides=["seed_share=0.5", "random_seed=7"]
    )
    bootstrap_files([english.path], tmp_path / "b", "en", tmp_path / "a/recipe.yaml")
    assert sorted(name for name in contents(tmp_path / "a") if name[0] != ".") == RESULTS
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_the_report_is_offline_and_keeps_posts_as_text(english, tmp_path):
    bootstrap([f"<script>alert(1)</script> {text}" for text in english.texts], "en", "lexicon-em").save(
        tmp_path
    )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    assert "<svg" in page
    assert 'src="http' not in page


def test_labels_that_taught_the_model_give_the_report_no_accuracy(english, tmp_path):
    bootstrap(english.texts[:60], "en", "lexicon-em", labels=english.labels[:60]).save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Accuracy: not measured yet" in page
    assert "taught the model, so can't test it" in page
    assert "press Retrain" not in page  # it needs the pool's files


def test_labels_come_back_on_the_next_run_and_are_never_lost(english, tmp_path, read_rows):
    bootstrap_files([english.path], tmp_path, "en")
    asked = read_rows(tmp_path / "to_label.csv")
    assert len(asked) == 200
    answers = {row["text"]: "positive" for row in asked[:5]} | {"a post from elsewhere": "negative"}
    with (tmp_path / "to_label.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [("text", "label"), *answers.items(), (asked[5]["text"], "")]
        )
    for _ in range(2):
        bootstrap_files([english.path], tmp_path, "en")
        assert {
            r["text"]: r["label"] for r in read_rows(tmp_path / "corpus.csv") if r["origin"] == "labels"
        } == answers
        assert {r["text"]: r["label"] for r in read_rows(tmp_path / "labelled.csv")} == answers
        assert not answers.keys() & {row["text"] for row in read_rows(tmp_path / "to_label.csv")}
    assert load_model(tmp_path / "model.tweetsent").predict(list(answers)[:5]).labels == ["positive"] * 5


def test_a_failed_run_leaves_nothing_and_an_input_is_never_replaced(english, tmp_path):
    (tmp_path / "corpus.csv").write_text("text\nhello\n")
    with pytest.raises(InputError):
        bootstrap_files([tmp_path / "corpus.csv"], tmp_path / "out", "en")
    with pytest.raises(OutputError, match="also an input"):
        bootstrap_files([tmp_path / "corpus.csv"], tmp_path, "en")
    assert contents(tmp_path) == {"corpus.csv": b"text\nhello\n"}


def test_an_interrupted_run_resumes_and_processes_change_nothing(large_pool, tmp_path, monkeypatch, caplog):
    def run(folder, jobs):
        bootstrap_files(
            [large_pool], tmp_path / folder, "en", "lexicon-em", overrides=["most_posts=5000"], jobs=jobs
        )

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "_seed", interrupt)
        run("resumed", 1)
    with caplog.at_level("INFO", "tweetsent"):
        run("resumed", 1)
    assert "5 of 5 shards were already tokenised" in caplog.text
    run("parallel", 2)
    assert contents(tmp_path / "resumed") == contents(tmp_path / "parallel")


def test_no_worker_holds_memory_during_training(large_pool, tmp_path, monkeypatch):
    others, alive = set(multiprocessing.active_children()), {}

    def watch(name):
        step = getattr(pipeline, name)

        def watched(*arguments):
            alive[name] = len(set(multiprocessing.active_children()) - others)
            return step(*arguments)

        monkeypatch.setattr(pipeline, name, watched)

    watch("seed_pool")
    watch("fit_model")
    bootstrap_files([large_pool], tmp_path, "en", overrides=["seed.most_tokens=2000"], jobs=2)
    assert alive == {"seed_pool": 2, "fit_model": 0}


def test_labels_find_their_posts_after_a_spreadsheet_changed_the_text(english, tmp_path, read_rows):
    pool, out = tmp_path / "pool.csv", tmp_path / "out"
    with pool.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([text] for text in ["text", "=) café\r\nagain 😂", *english.texts[:60]])
    bootstrap_files([pool], out, "en")
    rows = [
        row | {"label": "neg", "note": "mine"}
        for row in read_rows(out / "to_label.csv")
        if "😂" in row["text"][-1]
    ]
    with (out / "to_label.csv").open("w", newline="", encoding="cp1252", errors="replace") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    bootstrap_files([pool, out / "to_label.csv"], out, "en")
    corpus = read_rows(out / "corpus.csv")
    assert (len(corpus), corpus[0]["label"], corpus[0]["origin"]) == (61, "negative", "labels")
    assert {row["note"] for row in read_rows(out / "labelled.csv")} == {"mine"}
    with pytest.raises(UsageError, match="your labels for 'en'"):
        bootstrap_files([pool], out, "es")


def test_files_in_several_languages_need_a_choice(sample_of, tmp_path):
    with pytest.raises(UsageError, match="Choose with `lang`"):
        bootstrap_files([sample_of("id").path, sample_of("es").path], tmp_path / "out")


def test_two_classes_from_the_shipped_model_leave_out_posts_labelled_with_the_third(english):
    labels = ["neutral"] + [None] * 419
    result = bootstrap(english.texts, "en", labels=labels, overrides=["classes=[negative, positive]"])
    assert english.texts[0] not in result.corpus["text"].to_pylist()
    assert not result.model.predict(english.texts).probabilities[:, 1].any()


def test_a_label_column_that_is_not_sentiment_can_be_ignored(english, tmp_path):
    options = ReadOptions(label_column="entity")
    with pytest.raises(InputError, match=r"trust\.labels=false"):
        bootstrap_files([english.path], tmp_path, "en", options=options)
    result = bootstrap_files(
        [english.path], tmp_path, "en", options=options, overrides=["trust.labels=false"]
    )
    assert sum(result.summary.corpus.values()) == 420


def test_reviewing_part_of_a_pool_changes_no_label(english, bootstrapped, monkeypatch):
    monkeypatch.setattr("tweetsent_core.learning.pipeline.MOST_REVIEWED", 100)
    result = bootstrap(english.texts, "en", "lexicon-em")
    assert result.corpus == bootstrapped.corpus
    assert 50 < len(result.to_label) < 100  # less the audit's third
    label_of = dict(zip(*(result.corpus[name].to_pylist() for name in ("text", "label")), strict=True))
    assert all(
        label_of[post.text] == label for label, posts in result.summary.samples.items() for post in posts
    )


def test_a_recipe_of_word_lists_is_refused_for_a_language_that_has_none():
    posts = [f"Huduma mbaya sana, sitarudi tena kwenye duka hili {n}" for n in range(40)]
    with pytest.raises(UsageError, match=r"there are none for 'xx'.*The default recipe"):
        bootstrap(posts, recipe="lexicon-em")


@pytest.mark.parametrize(
    "overrides",
    [
        {"trust": {"labels": False, "combine": {"seeders": ["labels", "accounts"]}}},
        {"seed": {"name": "combine", "seeders": [{"name": "combine", "seeders": ["model"]}, "rules"]}},
    ],
    ids=["labels", "model"],
)
def test_a_seeder_inside_another_gets_the_users_labels(english, tmp_path, overrides):
    with (tmp_path / "pool.csv").open("w", newline="", encoding="utf-8") as file:
        rows = zip_longest(english.texts, english.labels[:60])
        csv.writer(file).writerows([("text", "label"), *rows])
    result = bootstrap_files([tmp_path / "pool.csv"], tmp_path, "en", "lexicon-em", overrides=overrides)
    (combined,) = [seeder for seeder in result.summary.seeders if seeder.name == "combine"]
    assert sum(combined.votes.values()) >= 60


def test_the_next_step_can_be_done_and_then_moves_on(english, tmp_path):
    def next_step():
        bootstrap(english.texts[:30], "en", "lexicon-em").save(tmp_path)
        return (tmp_path / "report.html").read_text(encoding="utf-8").partition("Next step")[2]

    assert "label 10, which is all that this pool has" in next_step()
    desk = LabelDesk(tmp_path)
    while question := desk.next(mix="audit"):
        desk.answer(question.key, "positive")
    assert "Label teaching posts" in next_step()
    while question := desk.next():
        desk.answer(question.key, "positive")
    assert "No teaching post is left" in next_step()
