"""Files of predictions and checkpoints as systems, families of systems, and the best against the second."""

import csv
import random
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from tweetsent_core import InputError, UsageError, check_experiment, experiment, train
from tweetsent_core.bench.datasets import with_keys_for_options
from tweetsent_core.bench.spec import load_spec

NAMES = ["negative", "neutral", "positive"]
POSTS = [(f"{n + 100}", f"post number {n}", NAMES[n % 3]) for n in range(60)]
GOLD = {text: label for _, text, label in POSTS}
# Right for the first 45 posts.
SAID = [(id_, text, n % 3 if n < 45 else (n + 1) % 3) for n, (id_, text, _) in enumerate(POSTS)]


def write(path, header, rows):
    rows = list(rows)
    random.Random(0).shuffle(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])


@pytest.fixture
def trial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TWEETSENT_CACHE", str(tmp_path / "cache"))
    write(tmp_path / "test.csv", "id,text,label", POSTS)

    def make(data=None, **systems):
        data = {"lang": "en", "test": "test.csv"} | (data or {})
        return {"metrics": ["accuracy"], "data": {"d": data}, "systems": systems}

    return make


def shares(c):
    return [0.8 if c == n else 0.1 for n in range(3)]


@pytest.mark.parametrize(
    ("header", "row", "keys"),
    [
        ("text,label", lambda i, t, c: (t, ["NEG", "NEU", "POS"][c]), {}),
        ("id,prediction", lambda i, t, c: (i, NAMES[c]), {}),
        ("id,text,pred", lambda i, t, c: (i, t.upper(), NAMES[c]), {}),
        ("text,label,output", lambda i, t, c: (t, "neutral", NAMES[c]), {}),
        ("text,label,theirs", lambda i, t, c: (t, "neutral", NAMES[c]), {"column": "theirs"}),
        ("text,label,p_negative,p_neutral,p_positive", lambda i, t, c: (t, GOLD[t], *shares(c)), {}),
        ("text,label,neg,neu,pos", lambda i, t, c: (t, NAMES[c], *shares(c)), {}),
        ("text,label,neg,neu,pos", lambda i, t, c: (t, NAMES[c], *shares(1)), {"column": "label"}),
        ("text,label,neg,neu,pos", lambda i, t, c: (t, "neu", *shares(c)), {"column": ["neg", "neu", "pos"]}),
        ("text,truth,pred,neg,pos", lambda i, t, c: (t, GOLD[t], f"__label__{NAMES[c]}", -2.5, 1), {}),
        ("id,POS,NEU,NEG", lambda i, t, c: (i, *shares(c)[::-1]), {}),
        (
            "text,label",
            lambda i, t, c: (t, f"LABEL_{c}"),
            {"labels": {f"LABEL_{n}": NAMES[n] for n in range(3)}},
        ),
    ],
)
def test_predictions_are_matched_in_any_order_and_spelling(trial, tmp_path, header, row, keys):
    write(tmp_path / "p.csv", header, (row(*said) for said in SAID))
    results = experiment(trial(theirs={"predictions": "p.csv", **keys}), jobs=1)
    assert (results.failures, results.scores[0].score) == ([], 75)
    (note,) = (note for note in results.notes if "answers are read from" in note)
    assert any(name in note.partition("read from")[2] for name in header.split(",")[1:])


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("text,pred", [(t, "pos") for _, t, _ in SAID[2:]], "2 of the 60 test posts have no prediction"),
        ("pred,other", [("pos", 1)] * 60, "never matched by their order"),
        ("text,pred", [(t, f"LABEL_{c}") for _, t, c in SAID], "label_0, label_1, label_2"),
        ("text,pred", [(t, "pos" * bool(c)) for _, t, c in SAID], "has an empty prediction in 'pred'"),
        (
            "text,pred",
            [(t, said) for _, t, _ in SAID for said in ("pos", "neg")],
            "has different predictions",
        ),
        ("text,label,theirs", [(t, gold, "pos") for _, t, gold in POSTS], "true labels.*'theirs'"),
        ("text,label,theirs", [(t, NAMES[c], "pos") for _, t, c in SAID], "be 'label' or 'theirs'"),
        ("text,label,theirs", [(t, NAMES[c], c) for _, t, c in SAID], "'theirs' could be the predictions"),
        ("text,pred,output", [(t, NAMES[c], "pos") for _, t, c in SAID], "be 'pred' or 'output'"),
        ("text,pred,theirs", [(t, NAMES[c], "pos") for _, t, c in SAID], "be 'pred' or 'theirs'"),
        ("text,neg,neu,pos,label", [(t, *shares(1), NAMES[c]) for _, t, c in SAID], "pos] or 'label'"),
        (
            "text,label,neg,pos",
            [(t, NAMES[c], 2 - c, c) for _, t, c in SAID[:59]] + [(SAID[59][1], "neu", 1, 0)],
            "pos] or 'label'",
        ),
        ("text,pred,neg,neu,pos", [(t, NAMES[c], *shares(1)) for _, t, c in SAID], r"column: \[neg, neu"),
        ("text,neg,pos,p_neg,p_pos", [(t, 0, 1, 1, 0) for _, t, _ in SAID], "one for each class"),
        ("text,neg,pos", [(t, -2.5, 1) for _, t, _ in SAID], "must hold probabilities"),
        ("id,text,pred", [(i, f"another set's {i}", "pos") for i, _, _ in SAID], "60 of the 60"),
        ("text,neg,pos", [(t, "", 0.1) for _, t, _ in SAID], "must hold probabilities"),
        # These ids number another order of the posts.
        ("id,text,pred", [(159 - n, SAID[n][1] + "!" * (n % 2), "pos") for n in range(60)], "30 of the 60"),
    ],
)
def test_doubtful_predictions_are_refused(trial, tmp_path, header, rows, message):
    write(tmp_path / "p.csv", header, rows)
    with pytest.raises(InputError, match=message):
        check_experiment(trial(theirs={"predictions": "p.csv"}))


def test_ids_alone_serve_one_test_set(trial, tmp_path):
    write(tmp_path / "other.csv", "id,text,label", [(i, f"{t}?", gold) for i, t, gold in POSTS])
    write(tmp_path / "p.csv", "id,pred", [(i, "pos") for i, _, _ in SAID])
    tests = {"test": ["test.csv", "other.csv"]}
    with pytest.raises(InputError, match="have no prediction"):
        check_experiment(trial(tests, theirs={"predictions": "p.csv"}))
    assert check_experiment(trial(tests, theirs={"predictions": {"test": "p.csv", "other": "p.csv"}})) == 1


def test_a_changed_file_is_read_again_and_a_missing_one_fails_alone(trial, run_cli, read_rows, tmp_path):
    (tmp_path / "t.yaml").write_text(
        yaml.safe_dump(trial(a={"predictions": "a.csv"}, b={"predictions": "b.csv"}))
    )
    write(tmp_path / "a.csv", "text,pred", [(t, NAMES[c]) for _, t, c in SAID])
    done = run_cli("experiment", "t.yaml", "-j", "1", code=1)
    assert "75.0" in done.stdout and "'b' on d failed" in done.stderr
    write(tmp_path / "a.csv", "text,pred", [(t, "pos") for _, t, _ in SAID])
    results = experiment("t.yaml", "t-results", jobs=1)
    assert (results.reused, round(results.scores[0].score)) == (0, 33)


def test_the_best_is_tested_against_the_second_allowing_for_every_pair(trial, tmp_path):
    for right in (20, 45, 51):
        rows = [(t, NAMES[(n + (n >= right)) % 3]) for n, (_, t, _) in enumerate(POSTS)]
        write(tmp_path / f"{right}.csv", "text,pred", rows)
    results = experiment(trial(s={"each": {"predictions": {n: f"{n}.csv" for n in (20, 45, 51)}}}), jobs=1)
    (lead,) = results.leads
    assert (lead.best, lead.second, lead.pairs, lead.difference) == ("s: 51", "s: 45", 3, pytest.approx(10))
    # Six posts differ, all one way.
    assert lead.p == pytest.approx(2 / 2**6, abs=0.006)
    assert lead.p_adjusted == 3 * lead.p and not lead.significant
    assert [row.significant for row in results.scores] == [None, True, True]


def test_each_gives_a_system_for_every_combination(trial):
    each = {"seed.name": ["lexicon", "emoticons"], "expand": {"EM": {"name": "em"}, "alone": "none"}}
    described = trial(rules=None, boot={"recipe": "lexicon-em", "each": each})
    spec = load_spec(described | {"studies": {"s": {"systems": ["boot"]}}}, None)
    assert spec.studies["s"].systems == [
        f"boot: {s} + {e}" for s in each["seed.name"] for e in each["expand"]
    ]
    assert spec.systems["boot: emoticons + EM"].set == {"seed.name": "emoticons", "expand": {"name": "em"}}
    with pytest.raises(UsageError, match="lists a twice"):
        load_spec(trial(boot={"each": {"seed.name": ["a", "a"]}}), None)


def test_no_system_is_scored_on_posts_that_taught_a_model(trial, tmp_path):
    quick = {"normalize.order": ["lowercase"], "features.letters": False, "features.rules": False}
    for name, posts in (("some", POSTS[:15]), ("all", POSTS)):
        _, texts, labels = zip(*posts, strict=True)
        train(texts, labels, "en", "linear", overrides=quick).save(tmp_path / name)
    write(tmp_path / "p.csv", "text,pred", [(t, NAMES[c]) for _, t, c in SAID])
    systems = {"theirs": {"predictions": "p.csv"}, "some": {"model": "some"}, "all": {"model": "all"}}
    results = experiment(trial(**systems), jobs=1)
    assert [(row.system, row.test_posts) for row in results.scores] == [("theirs", 45), ("some", 45)]
    assert results.scores[0].score == pytest.approx(100 * 30 / 45)
    assert "learned from these posts" in results.failures[0].failure
    assert any("learned from 15 test posts" in note for note in results.notes)
    adapted = {"recipe": "linear", "set": quick | {"start_from": str(tmp_path / "all")}}
    with pytest.raises(InputError, match="learned from these posts"):
        check_experiment(trial({"train": "test.csv", "test": {}}, adapted=adapted))


def test_faults_are_told_together_and_in_an_experiments_terms(trial):
    with pytest.raises(UsageError, match=r"(?s)systems\.a.*systems\.b"):
        check_experiment(trial(a="linear", b="linear"))
    with pytest.raises(InputError, match="There is no folder"):
        check_experiment(trial(hf={"checkpoint": "./missing"}))
    advice = "--set 'a.b=[c, d]', --set e=false, --set 'classes=[f]', label a few posts in a 'label' column."
    assert with_keys_for_options(advice) == (
        "set: {a.b: [c, d]}, set: {e: false}, the data set's classes: [f], "
        "label a few posts in 'train', with learn_from: both."
    )


def test_latex_has_only_known_characters_and_tables_that_fit_a_page(trial, tmp_path):
    write(tmp_path / "p.csv", "text,pred", [(t, NAMES[c]) for _, t, c in SAID])
    systems = {f"\u03b1 ü 字 {n}": {"predictions": "p.csv"} for n in range(16)}
    results = experiment(trial(**systems) | {"resamples": 1000}, "out", jobs=1)
    assert sum("read from 'pred' in p.csv" in note for note in results.notes) == 16
    latex = (tmp_path / "out/tables.tex").read_text(encoding="utf-8")
    assert r"$\alpha$ ü (U+5B57) 15" in latex and latex.count(r"\begin{table}") == 2


def tiny_checkpoint(folder, names, loader="AutoModelForSequenceClassification"):
    """It gives every post its first label."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(
        Path(__file__).parents[1] / "stored/format-1/tiny-encoder"
    )
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    config = transformers.BertConfig(vocab_size=len(tokenizer), id2label=dict(enumerate(names)), **sizes)
    network = getattr(transformers, loader).from_config(config)
    if hasattr(network, "classifier"):
        network.classifier.bias.data = 9 * torch.eye(len(names))[0]
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the encoder extra")
def test_a_checkpoints_labels_are_mapped_by_name(trial, tmp_path):
    def run(**keys):
        return experiment(trial(hf={"checkpoint": "net", **keys}), "out", jobs=1)

    tiny_checkpoint(tmp_path / "net", ["POS", "NEG"])
    results = run()
    assert {row["hf"] for row in results.predictions} == {"positive"}
    assert any("never says neutral" in note for note in results.notes) and run().reused == 1
    assert str(tmp_path) not in (tmp_path / "out/run.json").read_text()
    tiny_checkpoint(tmp_path / "net", ["LABEL_0", "LABEL_1"])
    assert "labels are LABEL_0, LABEL_1" in run().failures[0].failure
    mapping = {"LABEL_0": "negative", "LABEL_1": "positive"}
    assert {row["hf"] for row in run(labels=mapping).predictions} == {"negative"}
    tiny_checkpoint(tmp_path / "net", ["POS", "NEG"], "AutoModel")
    assert "no trained classifier" in run().failures[0].failure
