"""What people do to the sheets of a results folder, and what a later run makes of it."""

import csv
import shutil
from pathlib import Path

import pytest

from tweetsent_core import (
    InputError,
    ReadOptions,
    UsageError,
    bootstrap_files,
    load_recipe,
    monitor_files,
    predict_files,
    train_files,
)
from tweetsent_core.annotation.folder import ReturnedLabels
from tweetsent_core.annotation.journal import Entry, LabelStore, key_of
from tweetsent_core.labels import LABELS
from tweetsent_core.learning import bootstrapping

STORED = Path(__file__).parents[1] / "stored/format-1"
FORMULA = "=) café again, so good 😂"


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def run(pools, out, **options):
    return bootstrap_files(pools, out, "en", "lexicon-em", jobs=1, **options)


def taken(out):
    return {entry.text: entry.label for entry in ReturnedLabels(out, "en", LABELS).take_in().values()}


@pytest.fixture(scope="module")
def pool(english, tmp_path_factory):
    texts = [FORMULA, *english.texts[:80]]
    return save(tmp_path_factory.mktemp("returned") / "pool.csv", [{"text": text} for text in texts])


@pytest.fixture(scope="module")
def first_run(pool):
    run([pool], pool.with_name("out"))
    return pool.with_name("out")


@pytest.fixture
def out(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "out")


@pytest.fixture
def asked(out, read_rows):
    return [row for row in read_rows(out / "to_label.csv") if FORMULA not in row["text"]]


@pytest.fixture
def trusted(read_rows):
    return lambda out: {
        r["text"]: r["label"] for r in read_rows(out / "corpus.csv") if r["origin"] == "labels"
    }


@pytest.fixture
def during_the_run(monkeypatch):
    def arrange(action):
        choose = bootstrapping.worth_labelling
        monkeypatch.setattr(bootstrapping, "worth_labelling", lambda *given: (action(), choose(*given))[1])

    return arrange


@pytest.mark.parametrize("column", ["sentiment", "Ana's view", ""])
def test_labels_in_a_new_column_count(out, asked, column):
    save(out / "to_label.csv", [asked[0] | {column: "pos", "note": "none"}, *asked[1:]])
    assert taken(out) == {asked[0]["text"]: "positive"}


def test_two_labels_in_one_row_are_refused(out, asked):
    save(out / "to_label.csv", [asked[0] | {"label": "neg", "mine": "pos"}])
    with pytest.raises(InputError, match="row 2 is negative in one column but positive in 'mine'"):
        taken(out)


def test_mangled_keys_do_not_merge_labels(out, asked):
    save(out / "to_label.csv", [row | {"post_key": "1.2E+15", "label": "pos"} for row in asked[:20]])
    assert taken(out) == {row["text"]: "positive" for row in asked[:20]}


@pytest.mark.parametrize(
    ("text", "key"),
    [("#NAME?", key_of(FORMULA)), (f"'{FORMULA}", ""), ("=) caf? again, so good ??", "1E+15")],
)
def test_either_the_text_or_the_key_finds_the_post(out, text, key):
    save(out / "to_label.csv", [{"text": text, "label": "pos", "post_key": key}])
    assert taken(out) == {FORMULA: "positive"}


def test_a_label_with_neither_is_refused(out):
    save(out / "to_label.csv", [{"text": "#NAME?", "label": "pos", "post_key": "1E+15"}])
    with pytest.raises(InputError, match="row 2 has lost its post"):
        taken(out)


@pytest.mark.parametrize("has_record", [True, False])
def test_keys_and_texts_parted_by_a_sort_are_refused(out, asked, has_record):
    if not has_record:
        (out / ".tweetsent-results.json").unlink()
    texts = sorted(row["text"] for row in asked)
    save(out / "to_label.csv", [r | {"text": t, "label": "pos"} for r, t in zip(asked, texts, strict=True)])
    with pytest.raises(InputError, match="only some columns are sorted"):
        taken(out)


def test_a_typo_is_named_with_its_row_and_nothing_is_replaced(pool, out, asked):
    typed = save(out / "to_label.csv", [asked[0], asked[1] | {"label": "postive"}]).read_bytes()
    with pytest.raises(InputError, match=r"to_label.csv.*postive .* row 3.*meant to be positive"):
        run([pool], out)
    assert (out / "to_label.csv").read_bytes() == typed


def test_labels_given_during_a_run_are_stored(pool, out, asked, during_the_run, read_rows):
    def label_in_two_ways():
        save(out / "to_label.csv", [asked[0] | {"label": "neg"}])
        LabelStore(out).add([Entry(asked[1]["post_key"], asked[1]["text"], "positive")])

    during_the_run(label_in_two_ways)
    run([pool], out)
    given = {asked[0]["text"]: "negative", asked[1]["text"]: "positive"}
    assert {row["text"]: row["label"] for row in read_rows(out / "labelled.csv")} == given == taken(out)
    assert not given.keys() & {row["text"] for row in read_rows(out / "to_label.csv")}


def test_a_typo_saved_during_a_run_is_kept_whole(pool, out, asked, during_the_run, read_rows):
    during_the_run(lambda: save(out / "to_label.csv", [asked[0] | {"label": "postive"}]))
    run([pool], out)
    assert read_rows(out / "kept/to_label-1.csv")[0]["label"] == "postive"


def test_corrections_in_the_corpus_count_and_its_guesses_do_not(pool, out, read_rows, trusted):
    rows = read_rows(out / "corpus.csv")
    for row in rows[:4]:
        row["label"] = "neutral" if row["label"] != "neutral" else "positive"
    rows[3]["confidence"] = "0.01"  # as in a copy of an older run's corpus
    rows[1]["why"] = "irony"
    typed = save(out / "corpus.csv", rows[::-1]).read_bytes()
    run([pool], out)
    assert trusted(out) == {row["text"]: row["label"] for row in rows[:3]}
    assert {row["why"] for row in read_rows(out / "labelled.csv")} == {"irony", ""}
    assert (out / "kept/corpus-1.csv").read_bytes() == typed


def test_labelled_csv_keeps_notes_takes_changes_and_undoes_nothing_newer(pool, out, asked, read_rows):
    labelled = [row | {"label": "pos"} for row in asked[:4]]
    save(out / "to_label.csv", [*labelled, asked[4] | {"note": "ask Ana"}])
    run([pool], out)
    rows = read_rows(out / "labelled.csv")
    assert (rows[4]["label"], rows[4]["note"]) == ("", "ask Ana")
    LabelStore(out).add([Entry(rows[0]["post_key"], rows[0]["text"], "neutral")])
    save(out / "labelled.csv", [rows[0], rows[1] | {"label": "neg"}, rows[2] | {"label": ""}])
    assert taken(out) == {
        rows[0]["text"]: "neutral",
        rows[1]["text"]: "negative",
        rows[3]["text"]: "positive",
    }


def test_a_users_own_labelled_csv_is_left_alone(pool, out, asked, read_rows):
    own = save(out / "labelled.csv", [{"tweet": "great crew", "sentiment": "pos"}]).read_bytes()
    save(out / "to_label.csv", [asked[0] | {"label": "neg"}])
    run([pool], out)
    assert (out / "labelled.csv").read_bytes() == own
    assert [row["text"] for row in read_rows(out / "labelled-2.csv")] == [asked[0]["text"]]
    assert taken(out) == {asked[0]["text"]: "negative"}


def test_another_pool_gets_the_folders_labels_only_when_asked(english, out, asked, trusted):
    save(out / "to_label.csv", [asked[0] | {"label": "neg"}])
    other = save(out.with_name("other.csv"), [{"text": text} for text in english.texts[100:180]])
    with pytest.raises(UsageError, match="your labels for another pool"):
        run([other], out)
    run([other, out / "labelled.csv"], out)
    assert trusted(out) == {asked[0]["text"]: "negative"}


def test_a_folder_of_the_first_release_opens_whole(tmp_path, read_rows, trusted):
    old, out = STORED / "bootstrap", shutil.copytree(STORED / "bootstrap", tmp_path / "out")
    rows = read_rows(old / "labelled.csv") + read_rows(old / "to_label.csv")
    run([STORED / "pool.csv"], out)
    assert trusted(out) == {row["text"]: row["label"] for row in rows if row["label"]}
    assert {(row["text"], row["notes"]) for row in read_rows(out / "labelled.csv") if row["notes"]} == {
        (row["text"], row["notes"]) for row in rows if row["notes"]
    }
    assert {file.read_bytes() for file in old.iterdir()} == {f.read_bytes() for f in (out / "kept").iterdir()}


def test_a_corpus_as_input_gives_only_a_persons_labels(out, read_rows, trusted, tmp_path):
    with pytest.raises(InputError, match="Found: none"):
        train_files([out / "corpus.csv"], tmp_path / "m.tweetsent", "en")
    rows = read_rows(out / "corpus.csv")
    run([save(tmp_path / "pool.csv", [*rows[:-1], rows[-1] | {"origin": "labels"}])], tmp_path / "next")
    assert trusted(tmp_path / "next") == {rows[-1]["text"]: rows[-1]["label"]}


def test_predictions_are_not_a_persons_labels(pool, tmp_path):
    predict_files([pool], tmp_path / "p.csv", jobs=1)
    with pytest.raises(InputError, match="tweetsent's own answers"):
        run([tmp_path / "p.csv"], tmp_path / "out", options=ReadOptions(label_column="prediction"))


def test_a_label_given_for_damaged_text_finds_its_repaired_post(pool, out, trusted):
    damaged = {"text": "the cafÃ© was closed again"}
    save(out / "to_label.csv", [damaged | {"label": "neg", "post_key": key_of(damaged["text"])}])
    assert run([pool, save(out.with_name("more.csv"), [damaged])], out).summary.posts == 82
    assert trusted(out) == {damaged["text"]: "negative"}


def test_a_spreadsheets_error_is_no_post(pool, tmp_path, trusted):
    broken = save(tmp_path / "broken.csv", [{"text": "#NAME?", "label": "pos"}])
    assert run([pool, broken], tmp_path / "out").summary.empty == 1
    assert not trusted(tmp_path / "out")


@pytest.mark.parametrize("command", [run, lambda *places, **o: monitor_files(*places, "en", **o)])
@pytest.mark.parametrize(("home", "shown"), [("ana", "~/words.csv"), ("bo", "../ana/words.csv")])
def test_results_name_no_folder_and_their_recipe_works_again(
    pool, tmp_path, monkeypatch, command, home, shown
):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / home))
    words, out = tmp_path / "ana/words.csv", tmp_path / "out"
    words.parent.mkdir()
    words.write_text("kind,term,value\nphrase,middle seat,-2\n")
    command([pool], out, word_files=[words])
    assert not any(str(tmp_path).encode() in file.read_bytes() for file in out.iterdir())
    assert shown in (out / "recipe.yaml").read_text(encoding="utf-8")
    assert load_recipe(out / "recipe.yaml", "en").word_files == [str(words)]
