import csv
import io

import pytest

import tweetsent
from tweetsent_core.errors import InputError, UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.reading import read_all

BAD, GOOD = "Zuvira is terrible, I hate it", "I love Zuvira, wonderful"
SURVEY = f'id,liked,What was bad?\n1,"{GOOD}","{BAD}"\n2,,"{BAD}"\n3,"Great crew",\n4,,\n'
QUESTIONS = ["liked", "What was bad?"]
BOTH = [word for name in QUESTIONS for word in ("--text-column", name)]


@pytest.fixture
def survey(tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY)
    return tmp_path / "survey.csv"


def columns(path):
    return read_all([path], ReadOptions(text_column="liked")).table.to_pydict()


@pytest.mark.parametrize(
    ("name", "target"), [("a.csv", None), ("a.xlsx", "Zuvira"), ("a.jsonl", None), ("a.parquet", "Zuvira")]
)
def test_each_question_gets_what_it_would_get_alone(survey, tmp_path, name, target):
    for _ in range(2):  # its own answers are no labels, which would keep it from being replaced
        tweetsent.predict_files([survey], tmp_path / name, text_columns=QUESTIONS, target=target)
    both, expected = columns(tmp_path / name), columns(survey)
    for question in QUESTIONS:
        alone = tmp_path / f"alone-{name}"
        tweetsent.predict_files([survey], alone, options=ReadOptions(text_column=question), target=target)
        added = list(columns(alone).items())[3:]
        expected |= {f"{question}_{key}": cells for key, cells in added if key != "scored_text"}
    assert list(both.items()) == list(expected.items())


def test_files_that_spell_a_question_differently_in_workers(survey, tmp_path):
    (tmp_path / "b.csv").write_text(SURVEY.replace("What was bad?", "what was bad"))
    files = [survey, tmp_path / "b.csv"] * 3
    counts = tweetsent.predict_files(files, tmp_path / "out.csv", text_columns=QUESTIONS, jobs=2)
    assert columns(tmp_path / "out.csv")["What was bad?_prediction"] == ["negative", "negative", "", ""] * 6
    assert (counts["liked", "positive"], counts["What was bad?", ""], counts.total()) == (12, 12, 48)


def test_the_command_sums_up_each_question(run_cli):
    done = run_cli("predict", "-", *BOTH, input=SURVEY)
    assert [row["liked_prediction"] for row in csv.DictReader(io.StringIO(done.stdout))] == [
        "positive",
        "",
        "positive",
        "",
    ]
    assert "liked: 4 posts, 2 positive, 2 empty.\nWhat was bad?: 4 posts, 2 negative, 2 empty." in done.stderr
    assert "once for each question" in run_cli("shares", "-", *BOTH, input=SURVEY, code=2).stderr
    run_cli("predict", "-", "--stream", *BOTH, input="", code=2)


@pytest.mark.parametrize("questions", [["liked", "absent"], ["absent", "liked"], ["liked", "Liked"]])
def test_a_wrong_question_writes_nothing(survey, tmp_path, questions):
    with pytest.raises(UsageError):
        tweetsent.predict_files([survey], tmp_path / "out.csv", text_columns=questions)
    assert not (tmp_path / "out.csv").exists()


def test_later_commands_use_only_a_questions_own_answers(survey, tmp_path):
    out = tmp_path / "out.csv"
    tweetsent.predict_files([survey], out, text_columns=QUESTIONS)
    out.write_text(out.read_text().replace(",negative,", ",neutral,"))  # which no model would answer

    def commonest(file, question):
        tweetsent.estimate_shares_files([file], tmp_path / "s.csv", options=ReadOptions(text_column=question))
        return max(
            csv.DictReader((tmp_path / "s.csv").read_text().splitlines()), key=lambda r: float(r["share"])
        )["label"]

    assert [commonest(out, question) for question in QUESTIONS] == ["positive", "neutral"]
    tweetsent.predict_files([out], tmp_path / "again.csv", options=ReadOptions(text_column="liked"))
    with pytest.raises(InputError, match="which question"):
        commonest(tmp_path / "again.csv", QUESTIONS[1])
    own = ReadOptions(text_column=QUESTIONS[1], label_column="liked_prediction")
    with pytest.raises(InputError, match="own answers"):
        tweetsent.train_files([out], tmp_path / "m.tweetsent", "en", options=own)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize("other", ["liked", "text"])
def test_answers_count_only_for_their_own_text(survey, tmp_path, name, other):
    survey.write_text(SURVEY.replace("liked", other))
    output, asked = tmp_path / name, ReadOptions(text_column="What was bad?")
    tweetsent.predict_files([survey], output, options=asked)
    assert read_all([output]).texts == [BAD, BAD, "", ""]
    for options in (asked, ReadOptions()):
        assert tweetsent.estimate_shares_files([output], tmp_path / "s.csv", options=options).posts[0] == 2
    with pytest.raises(InputError, match=f"not for the text in '{other}'"):
        tweetsent.estimate_shares_files([output], tmp_path / "s.csv", options=ReadOptions(text_column=other))


def test_an_answer_beside_no_text_is_another_columns(tmp_path):
    answer = "negative,0.8,0.1,0.1,en"
    (old := tmp_path / "old.csv").write_text(
        f"text,q2,prediction,p_negative,p_neutral,p_positive,prediction_lang\nfine,bad,{answer}\n,bad,{answer}\n"
    )
    with pytest.raises(InputError, match="not for the text in 'text'"):
        tweetsent.estimate_shares_files([old], tmp_path / "s.csv")


def test_a_joined_output_reads_as_its_inputs_did(tmp_path):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    files[0].write_text("title,body,date,time,user\nSo late,it never came,2024-06-17,10:30,ana\n")
    files[1].write_text("fecha,texto,autor\n2024-06-18,muy bueno,luis\n")
    tweetsent.predict_files(files, tmp_path / "out.csv")
    before, after = read_all(files), read_all([tmp_path / "out.csv"])
    assert (after.texts, after.times()) == (before.texts, before.times())
    assert after.column("author") == ["ana", "luis"]
