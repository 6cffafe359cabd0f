"""A post may have several classes, from training to shares."""

import csv
import json
import random

import numpy as np
import pytest
import yaml

import tweetsent
from tweetsent_core.annotation.label_column import parse_labels
from tweetsent_core.annotation.sheets import Sheet, row_hashes
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.labels import LabelSet
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.reading import read_all
from tweetsent_core.recipe.codebooks import recipe_with_codebook
from tweetsent_core.sklearn import RecipeClassifier
from tweetsent_plugins.seeders.codebook import CodebookSeeder

PHRASES = {"baggage": "my suitcase is lost", "delay": "we are hours late", "food, drink": "the tea was cold"}
CODEBOOK = {"question": "What went wrong?", "several": True, "classes": PHRASES}
CLASSES = LabelSet.of(list(PHRASES), several=True)


def posts(size, seed=0, rates=(0.6, 0.5, 0.2)):
    """Texts, and their labels as tweetsent writes them."""
    chance = random.Random(seed)
    named = [
        [c for c, rate in zip(PHRASES, rates, strict=True) if chance.random() < rate] for _ in range(size)
    ]
    starts = (" ".join("".join(chance.choices("bdfgkaeiou", k=5)) for _ in range(5)) for _ in named)
    texts = [" and ".join([f"{next(starts)} flew today", *map(PHRASES.get, each)]) for each in named]
    return texts, ["; ".join(each) or "none" for each in named]


def write(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def model():
    return tweetsent.train(*posts(150), "en", "linear", codebook=CODEBOOK)


@pytest.mark.parametrize(
    ("cell", "label"),
    [
        *[
            (cell, "baggage; delay")
            for cell in (
                "Delay;BAGGAGE",
                "delay, baggage,",
                " baggage | delay | delay",
                "baggage\r\ndelay",
                '["delay", "baggage"]',
                "{'delay', 'baggage'}",
                ["delay", "baggage"],
                np.array(["delay", "baggage"]),
                "bags; delay",
            )
        ],
        ("Food,drink, delay", "delay; food, drink"),
        (["food, drink"], "food, drink"),
        *[(cell, "none") for cell in ("none", "None", "NONE", "[]", [], (), '["none"]')],
        *[(cell, "") for cell in ("", None, "n/a", ";")],
    ],
)
def test_labels_are_read_as_people_save_them(cell, label):
    assert CLASSES.named(parse_labels([cell], {"bags": "baggage"}, CLASSES)).tolist() == [label]


@pytest.mark.parametrize(
    ("cell", "said"),
    [("delay; bagage", "meant to be baggage"), ("none; delay", "none; delay"), ("food", "food")],
)
def test_an_unclear_label_is_named(cell, said):
    with pytest.raises(InputError, match=said):
        parse_labels(["delay", cell], None, CLASSES)


def test_any_set_of_classes_is_read_as_it_was_written():
    classes = LabelSet.of(
        ["1", "2", "20", "a", "b", "a, b", "x|y", "other (misc)", *map("c{}".format, range(54))], True
    )
    numbers = classes.most_likely(np.random.default_rng(0).random((300, len(classes))) ** 4)
    written = classes.named(numbers).tolist()
    assert (
        parse_labels(written, None, classes).tolist() == numbers.tolist() == [*map(classes.number, written)]
    )
    assert classes.named(parse_labels(["1,2", "1,20"], None, classes)).tolist() == ["1; 2", "1; 20"]


@pytest.mark.parametrize("name", ["a; b", "None", "DELAY"])
def test_a_name_that_a_label_would_hide_is_refused(name):
    with pytest.raises(UsageError, match="classes"):
        LabelSet.of(["delay", name], several=True)


def test_train_predict_evaluate_and_shares_at_the_command_line(run_cli, tmp_path):
    (tmp_path / "book.yaml").write_text(yaml.safe_dump(CODEBOOK, sort_keys=False))
    texts, labels = posts(150)
    write(tmp_path / "train.csv", text=[*texts, "no label here"], label=[*labels, ""])
    done = run_cli(
        "train", "train.csv", "--codebook", "book.yaml", "-r", "linear", "--lang", "en", "-o", "m.tweetsent"
    )
    assert "label it 'none'" in done.stderr
    texts, labels = posts(100, 1)
    write(tmp_path / "new.csv", text=[*texts, ""], label=[*labels, "none"])
    run_cli("predict", "new.csv", "--model", "m.tweetsent", "--lang", "en", "-o", "said.csv")
    assert [row["prediction"] for row in read(tmp_path / "said.csv")] == [*labels, ""]
    shown = run_cli("evaluate", "new.csv", "--model", "m.tweetsent").stdout
    assert "exact matches" in shown
    assert "micro-F1" in shown
    assert "prediction" not in shown
    assert "need not add" in run_cli("shares", "said.csv", "-o", "shares.csv").stderr
    shares = {row["label"]: float(row["share"]) for row in read(tmp_path / "shares.csv")}
    assert shares == {name: sum(name in label for label in labels) / 100 for name in PHRASES}


def test_a_class_with_no_example_is_never_given(caplog):
    model = tweetsent.train(*posts(60, rates=(0.5, 0.5, 0)), "en", "linear", codebook=CODEBOOK)
    assert "no post has the class 'food, drink'" in caplog.text
    assert model.predict("flew today and the tea was cold and we are hours late").label == "delay"


def test_a_rare_class_is_given_about_as_often_as_it_occurs():
    chance, words = np.random.default_rng(0), np.array([f"w{a}{b}" for a in "bcdfghjk" for b in "aeiou"])
    drawn = chance.integers(len(words), size=(2000, 6))
    has = chance.random(2000) < np.where((drawn < 2).any(axis=1), 0.25, 0.02)
    texts, labels = [" ".join(row) for row in words[drawn]], np.where(has, "delay", "none")
    model = tweetsent.train(texts[:1000], labels[:1000], "xx", "linear", codebook=CODEBOOK)
    assert 0.5 < model.predict(texts[1000:]).labels.count("delay") / has[1000:].sum() < 1.5


def test_an_explanation_adds_up_to_each_class_s_own_probability(model):
    why = model.explain("flew today and my suitcase is lost and we are hours late")
    assert why.label == "baggage; delay"
    odds = np.exp(np.sum([values for _, values in why.linear[0].parts], axis=0))
    assert odds / (1 + odds) == pytest.approx(list(why.probabilities.values()), abs=1e-4)


@pytest.mark.parametrize("both", ["b; a", "a|b", "a, b", ["a", "b"], json.dumps(["a", "b"])])
def test_any_system_s_lists_are_measured_class_by_class(both):
    result = tweetsent.evaluate([both, "a", "none", "b", ""], [both, both, "none", "none", "a"])
    assert (result.posts, result.left_out, result.accuracy, result.confusion) == (4, 1, 50, {})
    assert {name: (c.precision, c.recall) for name, c in result.classes.items()} == {
        "a": (100, 100),
        "b": (50, 50),
    }
    assert (result.macro_f1, result.micro_f1) == (75, 75)


def test_a_mark_in_one_class_s_name_makes_no_list():
    names = ["food", "food, drink", "other; say what"]
    assert list(tweetsent.evaluate(names, names).confusion) == names


def test_an_audit_corrects_each_share_by_itself(model, tmp_path):
    texts, labels = posts(1000, 2)
    # To people, a third of the posts that the model finds nothing in are about food.
    truth = ["food, drink" if label == "none" and n % 3 == 0 else label for n, label in enumerate(labels)]
    file, sheet = write(tmp_path / "posts.csv", text=texts), tmp_path / "audit.csv"
    tweetsent.predict_files([file], tmp_path / "said.csv", tweetsent.Predictor("en", model))
    tweetsent.draw_audit_files([tmp_path / "said.csv"], sheet, 400)
    rows = [row | {"label": truth[int(row["audit_row"]) - 1].upper()} for row in read(sheet)]
    write(sheet, **{name: [row[name] for row in rows] for name in rows[0]})
    found = tweetsent.estimate_shares_files([tmp_path / "said.csv"], tmp_path / "shares.csv", audit=sheet)
    true = np.array([np.mean([name in label for label in truth]) for name in PHRASES])
    share, low, high = (values[0] for values in found.estimate)
    assert ((low <= true) & (true <= high)).all()
    assert share == pytest.approx(true, abs=0.025)


def test_a_comparison_finds_the_one_class_that_moved(model):
    texts = posts(400, 3)[0] + posts(400, 4, (0.6, 0.5, 0.6))[0]
    found = tweetsent.estimate_shares(texts, "en", model, by=["a"] * 400 + ["b"] * 400).comparison
    assert [change.is_clear for change in found.changes] == [False, False, True]
    assert found.changes[2].words[0].name in PHRASES["food, drink"]


def test_only_a_changed_label_in_the_corpus_is_a_person_s(tmp_path):
    texts = ["one post", "another post", "a third post"]
    hashes = row_hashes(texts, [0.7] * 3, ["baggage; delay"] * 3, CLASSES)
    columns = {"text": texts, "label": ["Delay, baggage", "none", "delay"], "confidence": [0.7, 0.7, 0.6]}
    file = write(tmp_path / "corpus.csv", **columns)
    found = Sheet(file, read_all([file]), None, CLASSES).corrections(hashes, list(columns))
    assert [(entry.text, entry.label) for entry in found] == [("another post", "none")]


def test_what_needs_one_class_for_a_post_refuses(model):
    texts, labels = posts(40)
    one_class = tweetsent.train(
        texts, [*PHRASES, "delay"] * 10, "es", "linear", overrides={"classes": [*PHRASES]}
    )

    def trained(**options):
        return tweetsent.train(texts, labels, "en", "linear", codebook=CODEBOOK, **options)

    for said, call in [
        ("target", lambda: tweetsent.predict("Zuvira is late", "en", model, targets="Zuvira")),
        ("target", lambda: tweetsent.explain("Zuvira is late", "en", model, target="Zuvira")),
        ("target", lambda: trained(targets=["today"] * 40)),
        ("pool", lambda: trained(pool=texts)),
        ("linear classifier", lambda: trained(overrides=["classify.name=vote"])),
        ("monitor", lambda: tweetsent.monitor(texts, "en", model=model)),
        ("all give", lambda: tweetsent.Predictor(model=[model, one_class])),
        ("one class", lambda: RecipeClassifier("en", "linear").fit(texts[:2], [["a"], ["a", "b"]])),
        ("one class", lambda: RecipeClassifier("en", "linear").fit(texts[:2], ["a", "a; b"])),
    ]:
        with pytest.raises(UsageError, match=said):
            call()
    with pytest.raises(InputError, match="several: true"):
        tweetsent.train(texts, labels, "en", "linear", overrides={"classes": [*PHRASES]})


def test_many_small_probabilities_do_not_make_a_class_common():
    texts, labels = posts(300, rates=(0.1, 0.5, 0.2))
    has = CLASSES.has(parse_labels(labels, None, CLASSES))
    guesses = np.where(has, 0.9, np.random.default_rng(0).uniform(0, 0.45, has.shape))
    recipe = recipe_with_codebook("linear", "en", (), (), CODEBOOK)
    said = fit_model(recipe, recipe.analyzer(texts), guesses).predict(texts).labels
    assert CLASSES.has(parse_labels(said, None, CLASSES)).sum(axis=0) == pytest.approx(
        has.sum(axis=0), rel=0.1
    )


def test_a_post_that_is_like_many_classes_has_none():
    seeder = CodebookSeeder()
    # The last column stands for no class.
    seeder._several, seeder._scores = (
        True,
        np.array([[5, 0, 0, 0], [5, 4.5, 0, 0], [1, 1, 1, 0], [0, 0, 0, 3]]),
    )
    found = CLASSES.most_likely(seeder.refit(np.zeros((4, 3))).probabilities_[:-1])
    assert CLASSES.named(found).tolist() == ["baggage", "baggage; delay", "none", "none"]
