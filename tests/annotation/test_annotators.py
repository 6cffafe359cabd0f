"""Several labels for one post, as columns, rows or lists; and classes that are numbers."""

import csv
import itertools

import numpy as np
import pytest

import tweetsent as ts
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.model.agreement import tally
from tweetsent_core.predictor import Predictor
from tweetsent_core.workflows.evaluate import evaluate_files

QUICK = {"normalize.order": ["lowercase"], "features.letters": False, "features.rules": False}
VOTES = [
    ["pos", "pos", "pos"],
    ["neg", "neg", "neu"],
    ["neu", "neu", ""],
    ["neg", "", "pos"],
    ["neg", "neg", "neg"],
] * 8
TEXTS = [f"{['lovely', 'meh', 'today', 'odd', 'awful'][n % 5]} trip {n}" for n in range(len(VOTES))]


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture(params=["columns", "rows"])
def judged(request, tmp_path):
    """A file, and its label column."""
    if request.param == "columns":
        return write(
            tmp_path / "a.csv", "text,A,B,C", [[t, *v] for t, v in zip(TEXTS, VOTES, strict=True)]
        ), "a, b,c"
    rows = [(f"{who}{n}", TEXTS[n], VOTES[n][who]) for who in range(3) for n in range(len(VOTES))]
    return write(tmp_path / "a.csv", "id,text,label", rows), "label"


def test_alpha_is_that_of_the_published_example():
    """Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, some gaps."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    votes = np.array([[-1 if c == "." else int(c) - 1 for c in row] for row in observers]).T
    assert tally(votes, LabelSet("12345")).agreement.alpha == pytest.approx(0.743, abs=0.0005)


@pytest.mark.parametrize("seed", range(10))
def test_alpha_is_its_definition_over_pairs(seed):
    votes = np.random.default_rng(seed).integers(-1, 3, (15, 4))
    units = [said for row in votes if len(said := row[row >= 0]) > 1]
    every = np.concatenate(units)
    within = sum(sum(a != b for a, b in itertools.permutations(unit, 2)) / (len(unit) - 1) for unit in units)
    by_chance = np.mean([a != b for a, b in itertools.permutations(every, 2)])
    as_rows = tally(votes.T.reshape(-1, 1), LABELS, [*range(15)] * 4)
    assert as_rows.agreement.alpha == pytest.approx(1 - within / len(every) / by_chance)
    np.testing.assert_array_equal(as_rows.soft_labels, tally(votes, LABELS).soft_labels)


def test_a_post_is_tested_once_and_a_tie_not_at_all(judged):
    file, column = judged
    result = evaluate_files([file], Predictor("en", "rules"), ts.ReadOptions(label_column=column), None)
    assert (result.posts, result.left_out) == (32, 0)
    assert (result.agreement.posts, result.agreement.disputed, result.agreement.tied) == (40, 16, 8)
    said = ts.predict(TEXTS, "en", "rules")
    assert vars(ts.evaluate(said, VOTES)) == vars(result)
    flat = [votes[who] for who in range(3) for votes in VOTES]
    assert ts.evaluate(said.labels * 3, flat, texts=TEXTS * 3).confusion == result.confusion


@pytest.mark.parametrize("unlabelled", [[], ["a trip today", "some trip"]])
def test_labels_teach_by_their_shares(judged, unlabelled, tmp_path):
    options, pool = ts.ReadOptions(label_column=judged[1]), write(tmp_path / "p.csv", "text", zip(unlabelled))
    overrides = QUICK | {"classify.c": 50, "classify.balance": 0, "classify.calibrate": 0}
    model = ts.train_files(
        [judged[0]],
        tmp_path / "m",
        "en",
        options=options,
        overrides=overrides,
        pool=[pool] if unlabelled else [],
    )
    found = model.predict(["meh trip", "odd trip"]).probabilities
    np.testing.assert_allclose(found, [[2 / 3, 1 / 3, 0], [0.5, 0, 0.5]], atol=0.06)
    assert ts.load_model(tmp_path / "m").about["agreement"]["tied"] == 8
    in_python = ts.train(TEXTS, VOTES, "en", overrides=overrides, pool=unlabelled)
    np.testing.assert_allclose(in_python.predict(["meh trip", "odd trip"]).probabilities, found)


def test_cross_validation_scores_each_post_once(judged):
    data = {"lang": "en", "train": judged[0], "label_column": judged[1].split(",")}
    systems = {"linear": {"set": QUICK}}
    results = ts.experiment({"data": {"d": data}, "systems": systems, "folds": 2, "resamples": 1000}, jobs=1)
    assert (results.scores[0].test_posts, results.agreement[0].disputed) == (32, 16)
    assert len({row["text"] for row in results.predictions}) == 32
    assert results.predictions[1]["share_neutral"] == pytest.approx(1 / 3)
    assert any("Krippendorff" in note for note in results.notes)


@pytest.mark.parametrize("names", [{}, {"neg": 1, "neu": 3, "pos": 5}])
def test_neither_layout_nor_duplicated_rows_change_the_result(names, tmp_path):
    votes = [
        [names.get(vote, vote) and f"{names.get(vote, vote)}{'/5' * bool(names)}" for vote in own]
        for own in VOTES
    ]
    wide = [[text, *own] for text, own in zip(TEXTS, votes, strict=True)]
    long = [(text, who, own[who]) for who in range(3) for text, *own in wide[::-1]]
    files = {
        write(tmp_path / "once.csv", "text,a,b,c", wide): "a,b,c",
        write(tmp_path / "twice.csv", "text,a,b,c", wide * 2): "a,b,c",
        write(tmp_path / "long.csv", "text,Worker_ID,label", long + long[:50]): "label",
    }
    found = []
    for file, column in files.items():
        options = ts.ReadOptions(label_column=column)
        result = evaluate_files([file], Predictor("en", "rules"), options, None)
        about = ts.train_files([file], tmp_path / "m", "en", options=options, overrides=QUICK).about
        data = {"lang": "en", "train": file, "test": file, "label_column": column}
        (agreement,) = ts.experiment({"data": {"d": data}, "systems": {"rules": None}}, jobs=1).agreement
        assert agreement.alpha == about["agreement"]["alpha"] == result.agreement.alpha
        found.append((result.confusion, round(agreement.alpha, 9), about["posts"]))
    assert found[0] == found[1] == found[2]


def test_repeated_ratings_without_annotators_stay_apart_and_say_so(tmp_path, run_cli):
    file = write(tmp_path / "a.csv", "text,label", [("good", "5/5"), ("good", "4/5"), ("bad", "1/5")])
    done = run_cli("evaluate", file, "--lang", "en", "--model", "rules")
    assert "3 posts" in done.stdout and "repeat an earlier text: 1" in done.stderr


def test_numbers_that_may_be_classes_are_offered_as_such():
    with pytest.raises(ts.InputError, match=r"classes=\[1, 2, 3\]"):
        ts.train(["a", "b", "c"], [1, 2, 3], "en", "linear")


def test_numbers_are_classes_where_they_are_named(read_rows, tmp_path):
    labels = [["1", "1.0", " 1"][n % 3] if n % 5 < 2 else [3, 5][n % 5 > 2] for n in range(len(TEXTS))]
    file, options = (
        write(tmp_path / "a.csv", "text,stars", zip(TEXTS, labels, strict=True)),
        ts.ReadOptions(label_column="stars"),
    )
    overrides = [*QUICK.items(), "classes=[1, 3.0, 5]"]
    ts.train_files([file], tmp_path / "m", "en", "linear", options=options, overrides=overrides)
    ts.predict_files([file], tmp_path / "out.csv", Predictor("en", tmp_path / "m"))
    first = read_rows(tmp_path / "out.csv")[0]
    assert first["prediction"] == "1" and {"p_1", "p_3", "p_5"} < first.keys()
    model = ts.train(TEXTS, labels, "en", "linear", overrides=QUICK | {"classes": np.array([1, 3, 5])})
    assert ts.evaluate(model.predict(TEXTS[:2]), [1.0, "low"], {"low": 1}).accuracy == 100
    data = {"lang": "en", "train": file, "test": file, "label_column": "stars", "classes": [1, 3, 5]}
    results = ts.experiment(
        {"data": {"d": data}, "systems": {"linear": {"set": QUICK}}, "resamples": 1000}, jobs=1
    )
    assert [row.label for row in results.classes] == ["1", "3", "5"] and results.scores[0].score == 100
