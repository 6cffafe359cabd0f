import csv
import json
import random
import re

import pandas as pd
import pytest

import tweetsent
from tweetsent_core.annotation.label_column import PeoplesLabels, parse_labels, votes_of
from tweetsent_core.errors import InputError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.labels import LABELS, LabelSet
from tweetsent_core.reading import read_all, read_posts

BAD, PLAIN, GOOD = "Terrible service, I hate it", "The shop opens at nine", "I love it, wonderful service"
STARS = ReadOptions(label_column="stars")


def cut(values, name="label", mapping=None, texts=()):
    classes = parse_labels(pd.Series(values, name=name, dtype=object), mapping, rated=texts)
    return "".join("-0+?"[number] for number in classes)


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "stars"), *rows])
    return path


@pytest.mark.parametrize(
    "written",
    [
        "{}", "{}.0", "{},0", "{} stars", "{} Star", "{}.0 out of 5 stars", "Rated {} out of 5 stars", "{}/5",
        "{},0 de 5 estrellas", "bintang {}", "{} dari 5", "{}★", " {} / 5 ", "{}-star",
    ],
)  # fmt: skip
def test_five_stars_however_written(written, caplog):
    assert cut([*map(written.format, range(1, 6)), "", "N/A"]) == "--0++??"
    assert "out of 5: 1-2 negative, 3 neutral, 4-5 positive" in caplog.text


@pytest.mark.parametrize(
    ("values", "name", "classes"),
    [
        (["★☆☆☆☆", "★★½☆☆", "★★★★☆", "★★★★★"], "", "-0++"),
        (["⭐️", "⭐️⭐️⭐️", "⭐⭐⭐⭐"], "", "-0+"),
        (["ONE", "THREE", "FIVE"], "starRating", "-0+"),
        ([0.5, 2, "2,5", 3, "3½", 4.5], "", "--00++"),
        ([1, 4, 5, 6, 7, 10], "", "--00++"),
        ([0, 4, 5, 6, 7, 10], "", "--00++"),
        ([2.5, 6.9, 9.6], "", "-0+"),
        (["1/10", "4/10", "5/10"], "", "--0"),
        ([1, 4, 5], "Score (1-10)", "--0"),
        ([1, 4, 5], "Nota de 0 a 10", "--0"),
        ([1, 3, 4, 5, 7], "How was it, 1 to 7?", "--0++"),
        ([1, 2, 3], "Stars", "--0"),
        ([3, 4, 5], "rating", "0++"),
        ([0, 6, 7, 8, 9, 10], "NPS", "--00++"),
        ([3, 6, 8, 10], "How likely are you to recommend us?", "--0+"),
        (["20/100", "55/100", "90/100"], "", "-0+"),
    ],
)
def test_scales(values, name, classes):
    assert cut(values, name) == classes


@pytest.mark.parametrize("name", ["label", "score"])
@pytest.mark.parametrize(
    "codes", [[0, 1], [0, 1, 2], [0, 2, 4], [1, 2, 3], [1, 2, 3, 4], [0.1, 0.9], [1, 5, 99]]
)
def test_codes_of_classes_still_need_a_mapping(codes, name):
    with pytest.raises(InputError, match="not clear"):
        cut(codes, name)


def test_signs_and_declared_classes_keep_their_meaning():
    assert cut([-1, 0, 1], "score") == "-0+"
    assert parse_labels([5, 1, 3], None, LabelSet.of(["1", "3", "5"]), ()).tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("values", "name", "mapping", "cause"),
    [
        ([0, 1, 5], "stars", None, "may mean no rating"),
        (["☆☆☆☆☆", "★★★★☆"], "", None, "may mean no rating"),
        (["4/5", "4/10"], "", None, "not all on one scale"),
        (["7/5", "4/5"], "", None, "not all on one scale"),
        ([1, 4, 7], "rating", None, "where their scale ends"),
        ([1, 3, 5], "nps", None, "where their scale ends"),
        ([1, 2, 4, 5], "", {"1": "positive", "5": "negative"}, "only in part"),
        ([1, 3, 5, "no rating"], "stars", None, "not clear: no rating "),
        ([-1, 1, 3, 5], "stars", None, "not clear"),
        ([1, 5, "positive"], "stars", None, "not clear"),
    ],
)
def test_a_doubt_is_refused_with_its_cause(values, name, mapping, cause):
    with pytest.raises(InputError, match=cause):
        cut(values, name, mapping)


def test_a_mapping_changes_only_what_it_names():
    assert cut([0, 1, 3, 5], mapping={"0": "missing"}) == "?-0+"
    assert cut(["1 star", "3 stars", "5 stars"], mapping={"3": "negative"}) == "--+"
    assert cut([1, 1.5, 4, 6], mapping={"1-2": "positive", "3-6": "negative"}) == "++--"


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ({1: BAD, 4: BAD, 5: BAD}, "rated 4 are mostly negative"),
        ({1: GOOD, 5: BAD}, "rated 1 are mostly positive"),
        ({0: GOOD, 2: BAD, 10: GOOD}, "may mean no rating"),
    ],
)
def test_bare_numbers_must_fit_the_text(pairs, cause):
    values, texts = [*pairs] * 15, [*pairs.values()] * 15
    with pytest.raises(InputError, match=cause) as refusal:
        cut(values, "rating", texts=texts)
    advice = dict(pair.split("=") for pair in str(refusal.value).split("--labels ")[1].split(","))
    assert "?" not in cut(values, "rating", advice, texts)


def test_five_codes_of_topics_are_no_stars():
    random.seed(0)
    with pytest.raises(InputError, match="codes of other classes"):
        cut(random.choices(range(1, 6), k=200), texts=random.choices([BAD, GOOD], k=200))


def test_files_on_two_scales_are_refused(tmp_path):
    files = [saved(tmp_path / f"{top}.csv", [(BAD, 1), (GOOD, top)]) for top in (5, 10)]
    with pytest.raises(InputError, match="10 in one file"):
        votes_of(read_all(files, STARS), files)


@pytest.mark.parametrize("stray", [6, 10, "4/10", "80/100", "3/7"])
def test_one_stray_cell_never_rescales_the_rest(stray):
    with pytest.raises(InputError, match=r"except [01] of 31, so a stray cell"):
        cut([1, 3, 5] * 10 + [stray], "stars")


def test_stray_cells_are_named_and_can_be_left_out():
    with pytest.raises(InputError, match="3 or less, except 1 of 31"):
        cut([1, 2, 3] * 10 + [5])
    with pytest.raises(InputError, match="the highest is 55"):
        cut([1, 3, 5, 55], "stars")
    assert cut([1, 3, 5] * 10 + [10], "stars", {"10": "missing"}) == "-0+" * 10 + "?"
    assert cut([1, 3, 5] * 10 + ["4/5"], "stars") == "-0+" * 10 + "+"


def test_two_scales_in_one_column_are_refused():
    with pytest.raises(InputError, match="may mix two scales"):
        cut([1, 5, 2, 10] * 15, "stars", texts=[BAD, GOOD] * 30)
    assert cut([1, 5, 10] * 15, "stars", texts=[BAD, PLAIN, GOOD] * 15) == "-0+" * 15


def test_a_sorted_column_is_cut_as_a_whole(tmp_path):
    file = saved(tmp_path / "a.csv", [(PLAIN, ""), (BAD, 1), (BAD, 4), (PLAIN, 5), (GOOD, 10)])
    column = PeoplesLabels([file], None, LABELS)
    assert [column.read(posts)[0] for posts in column.with_ratings(read_posts([file], STARS, 1))] == [
        -1,
        0,
        0,
        1,
        2,
    ]
    column.finish()


def test_stars_are_no_audit(tmp_path):
    rows = [(f"{text} {n}", stars) for n in range(20) for text, stars in ((BAD, 1), (GOOD, 5))]
    file = saved(tmp_path / "a.csv", rows)
    with pytest.raises(InputError, match="not clear"):
        tweetsent.estimate_shares_files([file], None, options=STARS, audit=saved(tmp_path / "b.csv", rows))


def test_stars_teach(tmp_path):
    rows = [(f"{text} {n}", stars) for n in range(20) for text, stars in ((BAD, 1), (PLAIN, 3), (GOOD, 5))]
    file = saved(tmp_path / "a.csv", rows)
    models = [
        tweetsent.train(*zip(*rows, strict=True), "en"),
        tweetsent.train_files([file], tmp_path / "m.tweetsent", "en", options=STARS),
        tweetsent.bootstrap_files([file], tmp_path / "out", "en", "lexicon-em", options=STARS).model,
    ]
    assert [model.predict([BAD, PLAIN, GOOD]).labels for model in models] == [list(LABELS)] * 3
    assert tweetsent.evaluate(["negative", "positive"], [1, 5]).accuracy == 100


def test_evaluate_shows_and_saves_disagreements(run_cli, read_rows, tmp_path):
    saved(tmp_path / "a.csv", [(BAD, 1), (GOOD, 3), (GOOD, 5), (BAD, 5), ("", 5), (GOOD, "")])
    command = "evaluate", "a.csv", "--label-column", "stars", "--disagreements", "d.csv"
    shown = run_cli(*command).stdout
    assert re.search(rf"\n *4 +5 +negative +{BAD}", shown)
    assert "opposite of their rating: 1." in shown
    result = json.loads(run_cli(*command, "--json").stdout)
    assert result["by_rating"]["5"] == {"negative": 1, "neutral": 0, "positive": 1}
    rows = read_rows(tmp_path / "d.csv")
    assert [(row["stars"], row["prediction"]) for row in rows] == [("5", "negative"), ("3", "positive")]


def test_a_name_that_says_that_1_is_best():
    name = "Satisfaction (1 = very satisfied, 5 = very dissatisfied)"
    with pytest.raises(InputError, match="--labels 1-2=positive,3=neutral,4-5=negative"):
        cut(range(1, 6), name)
    assert cut(range(1, 6), "Satisfaction (1 = very dissatisfied, 5 = very satisfied)") == "--0++"
    assert cut(range(1, 6), name, {"1-2": "positive", "3": "neutral", "4-5": "negative"}) == "++0--"


def test_advice_for_a_recommendation_out_of_5():
    with pytest.raises(InputError, match="--labels 1-2=negative,3=neutral,4-5=positive"):
        cut(range(1, 6), "Recommend")
