"""Labelling at the desk, and what bootstrap and retrain make of each kind of answer."""

import csv
import random
import shutil
from contextlib import nullcontext

import pytest

import tweetsent_core as ts
from tweetsent_core import UsageError, bootstrap_files
from tweetsent_core.annotation.desk import LabelDesk
from tweetsent_core.annotation.folder import Asked, PoolSource
from tweetsent_core.annotation.journal import JOURNAL, Entry, LabelStore
from tweetsent_core.progress import showing
from tweetsent_core.serve.page import Job
from tweetsent_core.workflows.retrain import retrain


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def first_run(english, tmp_path_factory):
    home = tmp_path_factory.mktemp("label")
    pool = save(home / "pool.csv", [["text"], *([text] for text in english.texts[:90])])
    bootstrap_files([pool], home / "out", "en", "lexicon-em", jobs=1)
    return home


@pytest.fixture
def desk(first_run, tmp_path):
    return LabelDesk(shutil.copytree(first_run, tmp_path / "copy") / "out")


def give(desk, mix, **answer):
    question = desk.next(mix=mix)
    desk.answer(question.key, **answer)
    return question.text


def test_every_fourth_post_is_an_audit_post(desk):
    for _ in range(8):
        give(desk, "both", label="neutral")
    assert [entry.mark for entry in LabelStore(desk.folder).history()] == ["", "", "", "audit"] * 2


@pytest.mark.parametrize("loses_the_journal", [False, True])
def test_bootstrap_honours_each_mark(desk, read_rows, loses_the_journal):
    taught, held_out = give(desk, "teach", label="negative"), give(desk, "audit", label="positive")
    skipped, irrelevant = give(desk, "teach", mark="skipped"), give(desk, "teach", mark="not relevant")
    desk.undo(LabelStore(desk.folder).history()[-1].key)
    assert give(desk, "teach", mark="not relevant") == irrelevant
    drawn = Asked.read(desk.folder).audit
    retrain(desk.folder, jobs=1)
    if loses_the_journal:
        for name in (JOURNAL, ".tweetsent-results.json", "corpus.csv"):
            (desk.folder / name).unlink()
        retrain(desk.folder, jobs=1)
    origins = {row["text"]: row["origin"] for row in read_rows(desk.folder / "corpus.csv")}
    assert [text for text in origins if origins[text] == "labels"] == [taught]
    assert {held_out, skipped, irrelevant} - origins.keys() == {irrelevant}
    asked = Asked.read(desk.folder)
    assert not {taught, held_out, skipped, irrelevant} & set(asked.posts)
    assert asked.audit == drawn[: len(asked.audit)]
    assert desk.counts() == {"teach": 1, "audit": 1, "skipped": 1, "not relevant": 1}


def test_a_skip_erases_no_label(desk):
    key = desk.next().key
    assert [desk.answer(key, "negative"), desk.answer(key, "positive")] == ["", "negative"]
    assert desk.answer(key, mark="skipped") == "positive" == LabelStore(desk.folder).current()[key].label


def test_a_post_has_the_last_answer_that_its_tab_has_not_undone(desk):
    key, chance, standing = desk.next().key, random.Random(0), {}
    for _ in range(80):
        tab, label = chance.choice("abc"), chance.choice(["negative", "positive", None])
        standing.pop(tab, None)
        if label:
            desk.answer(key, standing.setdefault(tab, label), asker=tab)
        expected = ["", *standing.values()][-1]
        if not label:
            assert LabelDesk(desk.folder).undo(key, tab).left == expected
        assert LabelStore(desk.folder).current().get(key, Entry(key, "", "")).label == expected


def test_undo_leaves_what_a_journal_that_names_no_tabs_says(desk):
    post = desk.next()
    said = [("negative", "page"), ("positive", "page"), ("negative", "undo")]
    LabelStore(desk.folder).add(Entry(post.key, post.text, label, source=source) for label, source in said)
    desk.answer(post.key, "neutral", asker="a")
    assert [desk.undo(post.key, tab).left for tab in ("a", "a", "")] == ["negative"] * 3


def test_a_hold_keeps_a_post_from_others_after_a_restart(desk):
    key, restarted = desk.next("a").key, LabelDesk(desk.folder)
    restarted.hold(key, "a")
    assert restarted.next("b").key != key == restarted.next("a").key


@pytest.mark.parametrize("answer", [{"label": "joy"}, {"mark": "audit"}, {}])
def test_a_wrong_answer_is_not_stored(desk, answer):
    with pytest.raises(UsageError):
        give(desk, "both", **answer)
    assert not LabelStore(desk.folder).history()


def test_retrain_measures_on_the_audit_and_keeps_labels_given_meanwhile(desk, english):
    intended, meanwhile = dict(zip(english.texts, english.labels, strict=True)), []
    while question := desk.next(mix="audit"):
        desk.answer(question.key, intended[question.text])

    def labelling(title, total):
        meanwhile.append(give(desk, "teach", label="neutral"))
        return nullcontext(lambda steps: None)

    with showing(labelling):
        result = retrain(desk.folder, jobs=1)
    assert not (desk.folder / "kept").exists()
    assert (result.held_out, result.audited, desk.counts()["teach"]) == (30, 30, len(meanwhile))
    before, after, change = result.accuracy.values()
    assert change.low < change.value == pytest.approx(after.value - before.value)
    for label, share in result.shares.items():
        assert share.low <= english.labels[:90].count(label) / 90 <= share.high


def test_any_label_set_can_be_labelled_and_retrained(english, tmp_path):
    names = {"negative": "complaint", "neutral": "news", "positive": "praise"}
    rows = [[t, names[english.labels[n]] if n < 45 else ""] for n, t in enumerate(english.texts[:90])]
    pool = save(tmp_path / "pool.csv", [["text", "label"], *rows])
    overrides = ["classes=[complaint, news, praise, spam]"]
    bootstrap_files([pool], tmp_path / "out", "en", "linear", overrides=overrides, jobs=1)
    desk = LabelDesk(tmp_path / "out")
    audited = {give(desk, "audit", label="spam") for _ in range(10)}
    result = retrain(desk.folder, jobs=1)
    assert list(result.shares) == list(desk.task()[1]) == ["complaint", "news", "praise", "spam"]
    assert result.held_out == len(audited - set(english.texts[:45])) < 10


def test_labels_for_teaching_are_never_counted_as_audited(desk, read_rows):
    """An earlier release put audit posts into to_label.csv too."""
    asked = Asked.read(desk.folder)
    assert not {post.text for post in asked.audit} & set(asked.posts)
    save(
        desk.folder / "to_label.csv",
        [["text", "label"], *([post.text, "positive"] for post in asked.audit[:5])],
    )
    result = retrain(desk.folder, jobs=1)
    assert (result.held_out, result.audited) == (0, 0) and "No audit post has a label" in result.cautions[0]
    rows = [row | {"post_mark": "audit"} for row in read_rows(desk.folder / "labelled.csv")]
    save(desk.folder / "labelled.csv", [rows[0], *(row.values() for row in rows)])
    for _ in range(8):
        give(desk, "audit", label="negative")
    result = retrain(desk.folder, jobs=1)
    assert (result.held_out, result.audited) == (8, 8) and "labelled for teaching: 5" in result.cautions[0]


def test_each_answer_is_in_the_sheet_at_once_and_edits_there_are_kept(desk, read_rows):
    sheet = desk.folder / "labelled.csv"

    def shown():
        return {row["text"]: (row["label"], row.get("why", "")) for row in read_rows(sheet)}

    first, second = (give(desk, mix, label="negative") for mix in ("teach", "audit"))
    assert shown() == {first: ("negative", ""), second: ("negative", "")}
    assert not (desk.folder / "kept").exists()
    edited = read_rows(sheet)[0] | {"label": "pos", "why": "irony"}
    typed = save(sheet, [edited, edited.values()]).read_bytes()
    question = desk.next()
    desk.answer(question.key, "neutral")
    kept = {first: ("positive", "irony"), second: ("negative", "")}
    assert shown() == kept | {question.text: ("neutral", "")}
    desk.undo(question.key)
    assert shown() == kept
    retrain(desk.folder, jobs=1)
    assert shown() == kept and [file.read_bytes() for file in (desk.folder / "kept").iterdir()] == [typed]


def test_a_sheet_with_a_typo_is_left_alone_and_the_answer_is_stored(desk, read_rows):
    give(desk, "teach", label="negative")
    edited = read_rows(desk.folder / "labelled.csv")[0] | {"label": "postive"}
    typed = save(desk.folder / "labelled.csv", [edited, edited.values()]).read_bytes()
    give(desk, "teach", label="neutral")
    assert (desk.folder / "labelled.csv").read_bytes() == typed and "postive" in desk.sheet_fault()
    assert desk.counts()["teach"] == 2


def test_a_pool_that_is_gone_is_named_and_the_job_reports_it(desk):
    (desk.folder.parent / "pool.csv").unlink()
    job = Job(lambda: retrain(desk.folder))
    job.start()
    job.stop()
    assert job.state["status"] == "failed"
    assert "no longer at" in job.state["error"]


def test_the_pages_audit_labels_audit_shares_as_in_retrain(desk, tmp_path):
    for number in range(24):
        give(desk, "audit" if number % 4 else "teach", label=("negative", "neutral", "positive")[number % 3])
    retrained, files = retrain(desk.folder, jobs=1), PoolSource.read(desk.folder).files
    model, sheet, out = ts.Predictor("en", desk.folder), desk.folder / "labelled.csv", tmp_path / "shares.csv"
    found = ts.estimate_shares_files(files, out, model, audit=sheet)
    assert found.audited.tolist() == [18]
    assert found.estimate.share[0] == pytest.approx([each.value for each in retrained.shares.values()])
    with pytest.raises(ts.InputError, match=r"the labelled\.csv in bootstrap's folder"):
        ts.estimate_shares_files(files, out, model, audit=shutil.copy(sheet, tmp_path / "copy.csv"))


def test_bootstrap_uses_the_words_that_the_page_saved(desk):
    (desk.folder / "own-words.csv").write_text("term,score\nblimgrod,-3\n", encoding="utf-8")
    run = ts.bootstrap_files(PoolSource.read(desk.folder).files, desk.folder, "en", "lexicon-em", jobs=1)
    assert run.model.explain("blimgrod").rule_total < 0
