import pytest

from tweetsent_core import InputError
from tweetsent_core.annotation.label_column import parse_labels, spellings_of
from tweetsent_core.labels import LABELS, LabelParser


@pytest.mark.parametrize(
    "written",
    [
        ["NEG", "Neu", " POS "],
        ["Negatif", "netral", "Positif"],
        ["negativo", "neutro", "positivo"],
        ["N", "NONE", "P"],
        ["N+", "NEU", "P+"],
        ["−1", "0", "+1"],
        [-1.0, 0.0, 1.0],
    ],
)
def test_labels_as_people_write_them(written):
    assert parse_labels([*written, "", None, float("nan")]).tolist() == [0, 1, 2, -1, -1, -1]


@pytest.mark.parametrize(
    ("written", "example"),
    [
        ([0, 1, 2], "0=negative,1=neutral,2=positive"),
        ([1, 0], "0=negative,1=positive"),
        ([5, 4, 3, 2, 1.0, None], "1=negative,2=negative,3=neutral,4=positive,5=positive"),
        ([1, 2, 5], "1=negative,2=negative,5=positive"),
        (range(5), "0=negative,1=negative,2=neutral,3=positive,4=positive"),
        ([1, 4, 5, 6, 7, 10], "1=negative,4=negative,5=neutral,6=neutral,7=positive,10=positive"),
        (range(-2, 3), "-2=negative,-1=negative,0=neutral,1=positive,2=positive"),
    ],
)
def test_ambiguous_labels_need_a_mapping_and_the_error_shows_how(written, example):
    with pytest.raises(InputError, match=f"--labels {example}$"):
        parse_labels(written)
    mapping = dict(pair.split("=") for pair in example.split(","))
    assert set(parse_labels(written, mapping).tolist()) >= {0, 2}


@pytest.mark.parametrize(
    "written", [[1, 2, 3], [3, 4, 5], [0, 6, 10], [-1, 0, 1, 2], [-1, -0.2, 0.4, 1], ["a", "b", "c"]]
)
def test_no_meaning_is_suggested_where_none_is_known(written):
    with pytest.raises(InputError, match="=CLASS") as refusal:
        parse_labels(written)
    assert not any(f"={label}" in str(refusal.value) for label in LABELS)


def test_a_scale_is_judged_by_all_its_parts():
    parser = LabelParser(LABELS, spellings_of(LABELS))
    for part in (["1", "5"], ["10"]):
        parser.read(part)
    with pytest.raises(InputError, match="5=neutral"):
        parser.finish()


def test_a_mapping_settles_them():
    assert parse_labels([2, 0, "1.0"], {"0": "positive", "1": "NEU", "2": "negative"}).tolist() == [0, 2, 1]


def test_one_stray_label_is_named():
    with pytest.raises(
        InputError, match=r"postive \(the first is in post 2, counting from 1\).*meant to be positive"
    ):
        parse_labels(["negative", "postive"])


@pytest.mark.parametrize("missing", ["None", "NaN", "nan", "NULL", "N/A", "#N/A", "NA", "<NA>", "\\N"])
def test_what_programs_write_for_nothing_is_no_label(missing):
    assert parse_labels([missing, missing]).tolist() == [-1, -1]
    assert parse_labels(["pos", missing, "neutral"]).tolist() == [2, -1, 1]


@pytest.mark.parametrize(
    "written", [["N", ""], ["N", "positive"], ["P"], ["NONE"], ["pos", "none"], ["N", "P", "None"]]
)
def test_a_spelling_that_could_mean_two_things_is_refused(written):
    with pytest.raises(InputError, match="not clear"):
        parse_labels(written)


def test_a_mapping_says_what_none_means():
    assert parse_labels(["None", "NONE"], {"none": "neutral"}).tolist() == [1, 1]
    assert parse_labels(["pos", "none"], {"none": "missing"}).tolist() == [2, -1]


@pytest.mark.parametrize("written", [["NONE", "P", "N"], ["0", "1", "-1"]])
def test_a_sorted_column_is_judged_whole(written):
    parser = LabelParser(LABELS, spellings_of(LABELS))
    assert [parser.read([cell])[0] for cell in written] == [1, 2, 0]
    parser.finish()
