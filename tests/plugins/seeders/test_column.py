import csv
import re
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pytest

import tweetsent
from tweetsent.plugin import InputError, Seeder, UsageError

CLASSES = ["negative", "neutral", "positive"]
TEXTS = [f"the {thing} at stop {n}" for n in range(20) for thing in ("zorp", "blick", "wug")]
STARS, GOLD = [1, 3, 5] * 20, CLASSES * 20


def labelled(seed, columns, texts=TEXTS, **more):
    steps = {"seed": seed, "expand": "none"}
    result = tweetsent.bootstrap(texts, "en", "lexicon-em", columns=columns, overrides=steps, **more)
    return dict(zip(result.rows.tolist(), result.corpus["label"].to_pylist(), strict=True))


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.mark.parametrize(
    "cells", [[1.0, 3.0, 5.0], ["★", "★★★", "★★★★★"], ["Negativo", "netral", " POSITIVE"], [-1, 0, 1]]
)
def test_stars_and_spellings_are_read_and_empty_cells_abstain(cells):
    found = labelled({"name": "column", "column": "stars"}, {"Stars": [*cells * 19, None, np.nan, " "]})
    assert found == dict(enumerate(GOLD[:57]))


def test_unclear_cells_are_refused_until_the_seeder_is_told_their_meaning():
    seed, table = {"name": "column", "column": "code"}, pa.table({"code": [0, 1, 2] * 20})
    with pytest.raises(InputError, match=r"'code'.*labels: \{0: negative, 1: neutral, 2: positive\}"):
        labelled(seed, table)
    assert labelled(seed | {"labels": dict(enumerate(CLASSES))}, table) == dict(enumerate(GOLD))


def test_probabilities_are_scaled_and_gaps_and_doubts_abstain():
    seed = {"name": "column", "probabilities": dict(zip(CLASSES, "abc", strict=True)), "threshold": 0.6}
    rows = [("0,8", 0.1, 0.1), ("5%", "90%", "5%"), (0, 1e-9, 3)] * 19 + [(1, None, 0), (0, 0, 0), (1, 1, 1)]
    columns = dict(zip("abc", zip(*rows, strict=True), strict=True))
    assert labelled(seed, columns) == dict(enumerate(GOLD[:57]))
    with pytest.raises(InputError, match="'a' holds '-2', which is not a probability"):
        labelled(seed, columns | {"a": [-2] * 60})


def test_mistakes_are_named():
    seed = {"name": "column", "column": "star"}
    with pytest.raises(InputError, match=r"column 'star'.*Did you mean 'stars'"):
        labelled(seed, {"stars": STARS})
    with pytest.raises(InputError, match="with `columns`"):
        labelled(seed, None)
    with pytest.raises(UsageError, match="takes a frame"):
        labelled(seed, ["star"])
    with pytest.raises(InputError, match="Check what is in star"):
        labelled(seed, {"star": [None] * 60})
    with pytest.raises(InputError, match="60 posts but 3 star"):
        labelled(seed, {"star": STARS[:3]})
    with pytest.raises(UsageError, match="two or more classes"):
        labelled({"name": "column", "probabilities": {"positive": "stars"}}, {"stars": STARS})


def test_an_outside_seeder_reads_columns_the_same_way():
    @dataclass
    class Refunds(Seeder):
        def columns(self):
            return ["outcome"]

        def vote(self, posts):
            return np.array(posts.columns["outcome"])[:, None] == ["refund", "none", "tip"]

    assert labelled(Refunds(), {"outcome": ["refund", "none", "tip"] * 20}) == dict(enumerate(GOLD))


def test_cells_stay_with_their_rows_across_files_gaps_repeats_and_workers(tmp_path):
    rows = [*zip(TEXTS, STARS, strict=True)]
    files = [
        write(tmp_path / "a.csv", ["text"], [[text] for text in TEXTS]),
        write(tmp_path / "b.csv", ["text", "label"], [("", 5), *rows[:30], (TEXTS[0], 4)]),
        write(tmp_path / "c.csv", ["Label", "text"], [row[::-1] for row in rows[30:]]),
    ]
    seed = {"seed": {"name": "column", "column": "label", "labels": {"1-2": "negative", 3: "neutral"}}}
    result = tweetsent.bootstrap_files(files, tmp_path / "out", recipe="lexicon-em", overrides=seed, jobs=2)
    with (tmp_path / "out/corpus.csv").open(encoding="utf-8-sig") as file:
        corpus = [(row["label"], row["origin"]) for row in csv.DictReader(file)]
    assert corpus[:60] == [(label, "expansion") for label in GOLD]
    assert corpus[60:] == [(label, "column") for label in [*GOLD[:30], "positive", *GOLD[30:]]]
    assert result.summary.labelled == 0
    assert tweetsent.load_model(tmp_path / "out").predict(["a zorp", "a wug"]).labels == CLASSES[::2]


def test_an_experiment_reads_the_pools_columns(tmp_path):
    write(tmp_path / "pool.csv", ["text", "stars"], [("", 1), *zip(TEXTS, STARS, strict=True)])
    write(
        tmp_path / "test.csv", ["text", "label"], [(f"{t} too", g) for t, g in zip(TEXTS, GOLD, strict=True)]
    )
    (tmp_path / "trial.yaml").write_text(
        "data: {stops: {lang: en, pool: pool.csv, test: test.csv}}\n"
        "systems: {stars: {recipe: lexicon-em, set: {seed: {name: column, column: stars}}}}"
    )
    result = tweetsent.experiment(tmp_path / "trial.yaml", tmp_path / "out", jobs=1)
    assert result.scores[0].score == 100


PLAIN = [f"{words} {n}" for n in range(20) for words in ("awful service", "the bus stop", "wonderful trip")]


def test_weights_let_the_stars_win_in_the_corpus():
    texts = [*PLAIN, *(f"wonderful trip 😍 {n}" for n in range(8))]
    steps = {"seed.seeders": ["rules", "emoticons", "column"], "seed.weights": [1, 1, 3]}
    columns = {"stars": STARS + [1, 3] * 4}
    corpus = tweetsent.bootstrap(texts, "en", "lexicon-em", columns=columns, overrides=steps).corpus
    assert corpus["label"].to_pylist() == GOLD + CLASSES[:2] * 4


def test_a_column_against_the_text_is_refused_and_one_of_chance_is_named(caplog):
    seed, columns = {"name": "column", "column": "a"}, {"a": GOLD[::-1]}
    with pytest.raises(InputError, match="'a' don't fit the text"):
        labelled(seed, columns, PLAIN)
    assert labelled(seed | {"labels": {"negative": "negative"}}, columns, PLAIN)[0] == "positive"
    labelled(seed, {"a": sorted(GOLD * 5)}, [f"{text} {n}" for n in range(5) for text in PLAIN])
    assert "'a' fit the text no better than chance" in caplog.text


@pytest.mark.parametrize("command", ["bootstrap", "experiment"])
def test_a_file_on_another_scale_or_without_the_column_is_named(command, tmp_path, caplog):
    def run(name, times):
        files = [
            write(tmp_path / "a.csv", ["text", "stars"], zip(TEXTS[:30], STARS, strict=False)),
            write(tmp_path / "b.csv", ["text", name], [(TEXTS[n], STARS[n] * times) for n in range(30, 60)]),
        ]
        if command == "bootstrap":
            return tweetsent.bootstrap_files(
                files, tmp_path / name, "en", "lexicon-em", overrides={"seed": "column"}
            )
        write(tmp_path / "test.csv", ["text", "label"], zip(PLAIN, GOLD, strict=True))
        (tmp_path / "trial.yaml").write_text(
            "data: {stops: {lang: en, pool: [a.csv, b.csv], test: test.csv}}\n"
            "systems: {stars: {recipe: lexicon-em, set: {seed: column}}}"
        )
        return tweetsent.experiment(tmp_path / "trial.yaml", tmp_path / name, jobs=1)

    run("rating", 1)
    assert "b.csv has no column 'stars'" in caplog.text
    cause = r"no higher than 5 in .*a\.csv"
    with pytest.raises(InputError, match=cause) if command == "bootstrap" else nullcontext():
        run("stars", 2)
    assert command == "bootstrap" or re.search(f"failed: .*{cause}", caplog.text)


def test_a_mapping_is_not_silently_kept_from_the_seeds(tmp_path):
    file, mapping = (
        write(tmp_path / "a.csv", ["text", "stars"], zip(TEXTS, STARS, strict=True)),
        {"3": "negative"},
    )
    with pytest.raises(UsageError, match=r"labels: \{3: negative\}"):
        labelled("column", {"stars": STARS}, mapping=mapping)
    with pytest.raises(UsageError, match="give it to the seeder"):
        tweetsent.bootstrap_files(
            [file], tmp_path / "out", "en", mapping=mapping, overrides={"seed": "column"}
        )
