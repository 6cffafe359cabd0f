import numpy as np
import pytest

from tweetsent_core import bootstrap, evaluate, predict, train
from tweetsent_core.bench.plan import Plan
from tweetsent_core.bench.scoring import holm
from tweetsent_core.bench.spec import load_spec
from tweetsent_core.workflows.experiment import experiment


def accuracy(model, posts):
    texts, labels = zip(*posts, strict=True)
    return pytest.approx(evaluate(predict(texts, "en", model), labels).accuracy)


def trained(posts, system, **more):
    return train(*zip(*posts, strict=True), "en", system["recipe"], overrides=system["set"] | more)


def test_each_kind_of_system_scores_as_it_does_alone(describe, halves, small_recipe, folder, tmp_path):
    learn, test = halves
    model = trained(learn[:40], small_recipe)
    model.save(tmp_path / "m.tweetsent")
    systems = {
        "rules": None,
        "small": small_recipe,
        "pool": {"recipe": "lexicon-em", "learn_from": "pool"},
        "fixed": {"model": tmp_path / "m.tweetsent"},
    }
    results = experiment(
        describe({"pool": folder / "train.csv"}, systems=systems, metrics=["accuracy"]), jobs=1
    )
    assert {row.system: row.score for row in results.scores} == {
        "rules": accuracy("rules", test),
        "small": accuracy(trained(learn, small_recipe), test),
        # The pool's file has labels, which must go unread.
        "pool": accuracy(bootstrap([text for text, _ in learn], "en", "lexicon-em").model, test),
        "fixed": accuracy(model, test),
    }
    baseline, *others = results.scores
    assert [row.difference for row in others] == pytest.approx([row.score - baseline.score for row in others])
    assert [row.p_adjusted for row in others] == holm([row.p for row in others])
    assert any(note.startswith("fixed draws on a model") for note in results.notes)


def test_labels_and_a_pool_together(describe, halves, english, write_posts, tmp_path):
    learn, test = halves
    pool = write_posts(tmp_path / "pool.csv", [(text, "") for text in english.texts[-100:]])
    systems = {"linear": {"learn_from": "both"}}
    (row,) = experiment(describe({"pool": pool}, systems=systems, metrics=["accuracy"]), jobs=1).scores
    assert row.score == accuracy(train(*zip(*learn, strict=True), "en", pool=english.texts[-100:]), test)
    assert row.trained_on > len(learn)


def test_two_classes_make_the_rules_choose_a_side(describe, halves):
    described = describe(
        {"classes": ["positive", "negative"]},
        systems={"rules": None},
        metrics=["accuracy", "polarity_accuracy"],
    )
    texts, labels = zip(*halves[1], strict=True)
    expected = evaluate(predict(texts, "en", "rules"), labels).polarity_accuracy
    results = experiment(described, jobs=1)
    assert [row.score for row in results.scores] == pytest.approx([expected, expected])
    assert results.files[-1].left_out == labels.count("neutral")


def test_a_grid_is_judged_on_training_posts_alone(describe, halves, small_recipe, write_posts, tmp_path):
    tuned = {"small": small_recipe | {"grid": {"classify.c": [1e-6, 10]}}}
    results = experiment(describe(systems=tuned, metrics=["accuracy"]), jobs=1)
    assert [(p.settings, p.chosen) for p in results.grid] == [
        ("classify.c=1e-06", False),
        ("classify.c=10", True),
    ]
    assert results.fits == 2 * 3 + 1
    assert results.scores[0].score == accuracy(
        trained(halves[0], small_recipe, **{"classify.c": 10}), halves[1]
    )
    wrong = write_posts(tmp_path / "wrong.csv", [(text, "negative") for text, _ in halves[1]])
    assert (
        experiment(describe({"test": wrong}, systems=tuned, metrics=["accuracy"]), jobs=1).grid
        == results.grid
    )


def test_cross_validation_cannot_be_passed_by_remembering(describe, write_posts, tmp_path):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfgkpqvz"), 9)) for _ in range(60)]
    rows = [(word, ("negative", "positive")[n % 2]) for n, word in enumerate(words)]
    file = write_posts(tmp_path / "noise.csv", [*rows, *((f"RT @a: {word}", label) for word, label in rows)])
    held_out = experiment(describe({"train": file, "test": None}, metrics=["accuracy"]), jobs=1)
    seen = experiment(describe({"train": file, "test": file}, metrics=["accuracy"]), jobs=1)
    assert (held_out.scores[0].score, seen.scores[0].score) == (50, 100)
    assert not any("same label" in note for note in seen.notes)
    assert (held_out.scores[0].test, held_out.overlap[0].repeated) == ("cross-validation", 60)


def test_cross_validation_puts_each_answer_back_at_its_post(describe, halves):
    results = experiment(describe({"test": None}, systems={"rules": None}, metrics=["accuracy"]), jobs=1)
    assert (results.scores[0].score, results.fits) == (accuracy("rules", halves[0]), 1)


@pytest.mark.parametrize("cross_validated", [False, True])
def test_no_fold_learns_from_a_post_that_it_is_scored_on(describe, english, cross_validated):
    systems = {"linear": {"learn_from": "both", "grid": {"classify.c": [1, 2]}}}
    data = {"pool": english.path} | ({"test": None} if cross_validated else {})
    plan = Plan(load_spec(describe(data, systems=systems), None))
    assert plan.most_fits() == (2 * 3 + 1) * (3 if cross_validated else 1)
    for outer in (fit for fits in plan.searches for fit in fits):
        for fit in [*outer.folds, *([outer] if cross_validated else [])]:
            task = fit.task(None)
            assert len(task.pool) and not set(task.texts) & {*task.train.texts, *task.pool.texts}
        for fold in outer.folds:
            assert {*fold.train_rows, *fold.held_out} == set(outer.train_rows)


def test_a_grid_tries_files_of_one_name_in_different_folders(describe, small_recipe, tmp_path):
    files = [tmp_path / folder / "words.tsv" for folder in ("old", "new")]
    for score, file in enumerate(files):
        file.parent.mkdir()
        file.write_text(f"zorp\t{score}\n")
    tuned = small_recipe | {"grid": {"word_files": [[file] for file in files]}}
    results = experiment(describe(systems={"small": tuned}), jobs=1)
    assert len({point.settings for point in results.grid}) == 2


def test_a_system_that_always_says_the_same_is_pointed_out(describe, write_posts, tmp_path):
    file = write_posts(tmp_path / "t.csv", [("the table", "negative"), ("a chair", "positive")])
    results = experiment(describe({"test": file}, systems={"rules": None}), jobs=1)
    assert results.notes == ["These gave every post the same label: 'rules' on en, t."]


def test_ablation_leaves_out_each_feature(describe, halves, small_recipe):
    results = experiment(describe(studies={"a": {"kind": "ablation", "metrics": ["accuracy"]}}), jobs=1)
    assert [(row.without, row.baseline) for row in results.scores] == [
        (None, None),
        ("words", "small"),
        ("rules", "small"),
    ]
    alone = trained(halves[0], small_recipe, **{"features.rules": False})
    assert results.scores[2].score == accuracy(alone, halves[1])


def test_a_curve_over_labels_ends_at_the_whole_set(describe, halves, small_recipe):
    study = {"kind": "curve", "sizes": [12, 0.2, 1], "repeats": 2, "metrics": ["accuracy"]}
    rows = experiment(describe(studies={"c": study}), jobs=1).scores
    assert [(row.size, row.trained_on) for row in rows] == [(12, 12), (30, 30), (150, 150)]
    assert rows[0].lowest_repeat < rows[0].score < rows[0].highest_repeat
    assert rows[2].score == accuracy(trained(halves[0], small_recipe), halves[1])


def test_a_curve_over_the_pool(describe, english):
    study = {"kind": "curve", "over": "pool", "sizes": [100, 300], "metrics": ["accuracy"]}
    data, systems = {"train": None, "pool": english.path}, {"lexicon-em": None, "rules": None}
    results = experiment(describe(data, systems=systems, studies={"c": study}), jobs=1)
    small, large, *rules = results.scores
    assert small.trained_on <= 100 < large.trained_on <= 300
    assert (rules[0].score, results.fits) == (rules[1].score, 3)


@pytest.mark.parametrize(("overlap", "trained_on"), [("keep", 153), ("drop", 150)])
def test_overlap_is_counted_and_can_be_dropped(describe, halves, write_posts, tmp_path, overlap, trained_on):
    learn, test = halves
    leaky = write_posts(tmp_path / "leaky.csv", [*learn, *((t.upper(), label) for t, label in test[:3])])
    pool = write_posts(tmp_path / "pool.csv", test[10:15])
    results = experiment(describe({"train": leaky, "pool": pool, "overlap": overlap}), jobs=1)
    (found,) = results.overlap
    assert (found.in_train, found.in_pool, results.scores[0].trained_on) == (3, 5, trained_on)
    assert any("3 in the training files and 5 in the pool" in n for n in results.notes) == (overlap == "keep")
