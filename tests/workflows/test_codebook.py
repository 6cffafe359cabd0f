import csv
import json

import pytest

import tweetsent
from tweetsent import InputError, LargeModel, UsageError, bootstrap, bootstrap_files
from tweetsent_core.annotation.journal import LabelStore
from tweetsent_core.annotation.label_column import votes_of
from tweetsent_core.learning.replies import REPLIES
from tweetsent_core.reading import read_all
from tweetsent_core.recipe.codebooks import read_codebook

KINDS = {
    "food": ["pizza for dinner", "I cooked a tasty meal", "cake for dessert", "pasta with cheese for lunch"],
    "weather": ["rain all day", "heavy rain and wind", "cold weather outside", "a storm with snow and wind"],
    "other": ["the senate passed the tax bill", "my laptop needs a software update"],
}
TRUTH = {
    f"{post} {day}": kind
    for day in ("today", "again", "tonight", "now", "yesterday")
    for kind, posts in KINDS.items()
    for post in posts
}
POOL = list(TRUTH)
CLASSES = {"food": "meals and cooking", "weather": "rain, wind or snow", "crypto": "bitcoin and blockchains"}
CODEBOOK = {"question": "What is it about?", "classes": CLASSES}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "pool.csv").write_text("\n".join(["text", *POOL]), encoding="utf-8")
    return tmp_path / "pool.csv"


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as content:
        return list(csv.DictReader(content))


def teacher(sent, answers=TRUTH, posts=12):
    def big(posts):
        sent.extend(posts)
        return [answers[post] for post in posts]

    return LargeModel(big, posts=posts)


def read(tmp_path, text):
    (tmp_path / "c.yaml").write_text(text, encoding="utf-8")
    return read_codebook(tmp_path / "c.yaml")


def test_names_stay_as_they_are_written(tmp_path):
    codebook = read(
        tmp_path, "question: Q\nclasses:\n yes: a\n no:\n 01: b\n null: {description: c, examples: d}"
    )
    assert list(codebook.classes) == ["yes", "no", "01", "null"]
    assert (codebook.catch_all, codebook.examples) == ("no", {"null": ["d"]})


@pytest.mark.parametrize(
    ("text", "classes", "catch_all"),
    [
        ("classes: {a: x}", "a other", "other"),
        ("classes: {a: x, Otros: y}", "a Otros", "Otros"),
        ("classes: {a: x, rest: y}\ncatch_all: rest", "a rest", "rest"),
        ("classes: {a: x, b: y}\ncatch_all: false", "a b", None),
        ("classes: {a: x, b: y}\nseveral: true", "a b", None),
        ("classes: {Positivo: x, Negativo: y}", "positive negative", None),
    ],
)
def test_there_is_at_most_one_catch_all(tmp_path, text, classes, catch_all):
    codebook = read(tmp_path, f"question: Q\n{text}")
    assert (" ".join(codebook.classes), codebook.catch_all) == (classes, catch_all)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("classes: {a: x}", "'question' must be"),
        ("question: Q\nclasses: [a, b]", "name: description"),
        ("question: Q\nclases: {a: x}", "'clases' is not a key.*classes"),
        ("question: Q\nclasses:\n a:", "description of 'a'"),
        ("question: Q\nclasses: {a: x, A: y}", "letter case"),
        ("question: Q\nclasses:\n a:\n  description: x\n  examples:\n  - PSA: no", "put it in quotes"),
        ("question: Q\nclasses: {a: x}\ncatch_all: b", "'catch_all' must be"),
        ("question: Q\nclasses: {a: x}\nseveral: maybe", "true or false"),
        ("question: Q\nclasses:\n a: x\n Several: true", "'Several' is a setting"),
        ("question: Q\nclasses:\n a: x\n catch_all: a", "'catch_all' is a setting"),
    ],
)
def test_a_fault_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(UsageError, match=f"c.yaml: .*{message}"):
        read(tmp_path, text)


def test_descriptions_in_another_language_label_a_pool_and_an_absent_class_gets_nothing():
    classes = {"food": "comida y cocina", "weather": "lluvia, viento o nieve", "crypto": "criptomonedas"}
    run = bootstrap(POOL, "en", codebook=CODEBOOK | {"classes": classes}, jobs=1)
    assert run.corpus["label"].to_pylist() == list(TRUTH.values())
    assert run.model.predict(["a tasty burger", "thunder and rain"]).labels == ["food", "weather"]


def test_a_pool_that_has_no_class_still_gives_a_model():
    run = bootstrap(POOL, "en", codebook=CODEBOOK | {"classes": {"crypto": "bitcoin"}}, jobs=1)
    assert run.summary.corpus == {"crypto": 0, "other": len(POOL)}
    assert run.model.predict("pizza").label == "other"


def test_a_large_pool_with_few_kinds_of_odd_posts_still_gives_unrelated_posts_the_catch_all():
    pool = [f"{post} {day}" for post in POOL for day in range(60)]
    run = bootstrap(pool, "en", codebook=CODEBOOK, jobs=1)
    assert run.summary.corpus["other"] > 100
    unrelated = ["our team won the match", "my sister has a birthday", "I love this song", "time to sleep"]
    answers = run.model.predict([*unrelated, "a tasty burger", "thunder and rain"])
    assert answers.labels == [*["other"] * 4, "food", "weather"]
    assert answers.probabilities[:4, -1].min() > 0.8


def test_a_missing_handle_does_not_send_a_post_to_the_catch_all():
    pool = [f"@zuvira {post}" for post, kind in TRUTH.items() if kind != "other"]
    model = bootstrap(pool, "en", codebook=CODEBOOK, jobs=1).model
    bare, addressed = model.predict(["a tasty burger", "@zuvira a tasty burger"]).probabilities[:, -1]
    assert bare < addressed + 0.15


def test_the_resolved_recipe_repeats_a_run_and_labels_posts_beyond_the_sample(pool, tmp_path):
    codebook = CODEBOOK | {"classes": CLASSES | {"files": "lost documents", "no": "anything else"}}
    first, second = tmp_path / "a", tmp_path / "b"
    bootstrap_files([pool], first, "en", codebook=codebook, overrides={"most_posts": 40}, jobs=1)
    again = bootstrap_files([pool], second, "en", first / "recipe.yaml", jobs=1)
    assert again.recipe.codebook.classes == codebook["classes"]
    assert (first / "corpus.csv").read_bytes() == (second / "corpus.csv").read_bytes()
    assert [row["origin"] for row in rows(first / "corpus.csv")].count("expansion") == len(POOL) - 40
    assert "no person has labelled a post yet" in (first / "report.html").read_text(encoding="utf-8")
    other = bootstrap(POOL, "en", first / "recipe.yaml", codebook=CODEBOOK, jobs=1)
    assert other.recipe.classes == [*CLASSES, "other"]


def test_replies_are_paid_for_once_kept_by_retrain_and_never_a_persons(pool, tmp_path):
    sent, out, settings = (
        [],
        tmp_path / "out",
        {"codebook": CODEBOOK, "overrides": {"most_posts": 30}, "jobs": 1},
    )
    run = bootstrap_files([pool], out, "en", llm=teacher(sent), **settings)
    corpus = (out / "corpus.csv").read_bytes()
    bootstrap_files([pool], out, "en", llm=teacher(sent), **settings)
    assert len(sent) == 12 and (out / "corpus.csv").read_bytes() == corpus
    assert not LabelStore(out).history()
    assert (votes_of(read_all([out / "corpus.csv"]), ["corpus"], None, run.recipe.label_set) == -1).all()

    (out / "to_label.csv").write_text(f"text,label\n{sent[0]},crypto\n", encoding="utf-8")
    tweetsent.retrain(out, jobs=1)
    found = {row["text"]: (row["label"], row["origin"]) for row in rows(out / "corpus.csv")}
    assert len(sent) == 12 and found[sent[0]] == ("crypto", "labels")
    assert all(found[post] == (TRUTH[post], "llm:big") for post in sent[1:])

    changed = settings | {"codebook": CODEBOOK | {"question": "Which?"}}
    bootstrap_files([pool], out, "en", **changed)
    assert "llm:" not in (out / "corpus.csv").read_text(encoding="utf-8")
    assert len(json.loads((out / REPLIES).read_bytes())[0]["labels"]) == 12
    (out / REPLIES).write_text("[1]", encoding="utf-8")
    with pytest.raises(InputError, match="damaged"):
        bootstrap_files([pool], out, "en", **settings)


def test_a_large_model_that_the_labels_show_to_be_wrong_is_overruled():
    texts = [f"{post} {n}" for n in range(40) for post in ("I love it", "I hate it", "the bus leaves at")]
    truth = ["positive", "negative", "neutral"] * 40
    llm = teacher([], dict.fromkeys(texts, "neutral"), posts=100)
    run = bootstrap(texts, "en", labels=truth[:45] + [None] * 75, llm=llm, jobs=1)
    assert "the local model is better" in run.summary.comparison
    assert run.corpus["label"].to_pylist() == truth


def test_a_post_may_have_several_classes_or_none(pool, tmp_path):
    both, out = "cooking a meal in the rain and wind", tmp_path / "out"
    pool.write_text("\n".join(["text", *POOL, both]), encoding="utf-8")
    expected = {post: kind.replace("other", "none") for post, kind in TRUTH.items()}
    answers = {post: [kind] * (kind != "other") for post, kind in TRUTH.items()} | {both: ["weather", "food"]}
    settings = {"codebook": CODEBOOK | {"several": True}, "overrides": ["choose=margin"], "jobs": 1}
    run = bootstrap_files([pool], out, "en", **settings)
    assert [row["label"] for row in rows(out / "corpus.csv")][:-1] == list(expected.values())
    assert run.model.predict("a tasty meal").label == "food"
    sureness = {row["text"]: float(row["confidence"]) for row in rows(out / "corpus.csv")}
    assert sureness[run.to_label[0]] == min(sureness[post] for post in run.to_label)
    bootstrap_files([pool], out, "en", llm=teacher([], answers, posts=60), **settings)
    (out / "to_label.csv").write_text(f"text,label\n{POOL[0]},none\n", encoding="utf-8")
    tweetsent.retrain(out, jobs=1)
    found = [(row["label"], row["origin"]) for row in rows(out / "corpus.csv")]
    assert (found[0], found[-1]) == (("none", "labels"), ("food; weather", "llm:big"))
    with pytest.raises(UsageError, match="several"):
        bootstrap(POOL, "en", "meaning", **settings)


def test_the_command_asks_a_server_within_the_limit(run_cli, chat, pool, tmp_path):
    (tmp_path / "c.yaml").write_text(json.dumps(CODEBOOK), encoding="utf-8")
    chat.reply = lambda request: TRUTH[request["messages"][-1]["content"]]
    run_cli("bootstrap", pool, "--codebook", "c.yaml", *chat.options, "--llm-posts", "7", "-o", "out")
    assert len(chat.posts) == 7
    assert {row["text"] for row in rows(tmp_path / "out/corpus.csv") if row["origin"] == "llm:big"} == {
        *chat.posts
    }


def test_a_changed_codebook_says_what_becomes_of_the_labels(pool, tmp_path, caplog):
    out = tmp_path / "out"

    def run(classes, **more):
        return bootstrap_files([pool], out, "en", codebook=CODEBOOK | {"classes": classes} | more, jobs=1)

    assert run(CLASSES).summary.seeders[-1].conflict == 0
    (out / "to_label.csv").write_text(f"text,label\n{POOL[0]},food\n{POOL[8]},other\n", encoding="utf-8")
    assert {seeder.conflict for seeder in run(CLASSES).summary.seeders} == {None}
    assert "conflict is left out" in (out / "report.html").read_text(encoding="utf-8")
    assert "older" not in caplog.text
    run(CLASSES | {"politics": "laws and taxes"})
    assert "2 labels are older than these classes: politics" in caplog.text
    with pytest.raises(UsageError, match=r"other\. In labelled.csv, replace.*'none'"):
        run(CLASSES, several=True)
    sheet = out / "labelled.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",other", b",none"))
    with pytest.raises(UsageError, match="Remove the class 'Other'"):
        run(CLASSES | {"Other": "anything else"}, several=True)
    food = run(CLASSES, several=True).summary.corpus["food"]
    assert f"{food} ({food / len(POOL):.0%})" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("label", "is_said"), [("food", True), ("positive", False)])
def test_shares_of_a_corpus_say_that_its_own_classes_are_not_counted(tmp_path, label, is_said):
    file = tmp_path / "corpus.csv"
    file.write_text(f"text,label,confidence,origin\nI love pizza,{label},0.9,codebook\n", encoding="utf-8")
    found = tweetsent.estimate_shares_files([file], tmp_path / "shares.csv", lang="en")
    assert any("not of the classes" in caution for caution in found.cautions) == is_said


def test_training_names_the_classes_that_have_no_posts(caplog):
    tweetsent.train(POOL, list(TRUTH.values()), "en", "linear", codebook=CODEBOOK)
    assert "never give them: crypto." in caplog.text
