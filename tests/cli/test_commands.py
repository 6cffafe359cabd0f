import json
import signal
import subprocess
import time
from functools import partial

import pytest

ADDED = ["prediction", "p_negative", "p_neutral", "p_positive", "prediction_lang"]


def test_predict_keeps_every_row_and_column_as_typed(run_cli, tmp_path, read_rows):
    (tmp_path / "in.csv").write_text(
        "id;tweet;prediction\n1800000000000000123;I love this so much;mine\n"
        "007;;\n2;NaN;\n3;=1+1;\n4;@name hello;-1\n"
    )
    done = run_cli("predict", "in.csv", "--lang", "en", "-o", "out.csv")
    rows = read_rows(tmp_path / "out.csv")
    assert list(rows[0]) == ["id", "tweet", "prediction_input", *ADDED]
    assert [row["id"] for row in rows] == ["1800000000000000123", "007", "2", "3", "4"]
    assert [row["tweet"] for row in rows[2:]] == ["NaN", "'=1+1", "@name hello"]
    assert [row["prediction"] for row in rows[:3]] == ["positive", "", "neutral"]
    assert "5 posts" in done.stderr
    assert "1 empty" in done.stderr


def test_predict_one_post_prints_what_a_file_of_it_would(run_cli, tmp_path):
    text = '=qué día tan bonito, "de verdad"'
    printed = run_cli("predict", "--text", text).stdout
    run_cli("predict", "--text", text, "-o", "out.csv")
    assert printed.splitlines()[1].split(",")[-5::4] == ["positive", "es"]
    assert printed.splitlines() == (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()


def test_predict_reads_standard_input(run_cli):
    done = run_cli("predict", "-", "-l", "id", "-m", "rules", input="text\nbagus sekali\n")
    assert done.stdout.splitlines()[1].startswith("bagus sekali,positive,")


def test_train_then_evaluate_then_explain(run_cli, english, tmp_path):
    for name, rows in (("train.jsonl", english.rows[::2]), ("test.jsonl", english.rows[1::2])):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    run_cli("train", "train.jsonl", "--label-column", "intended", "-o", "m.tweetsent")
    labelled = ["test.jsonl", "--label-column", "intended"]
    figures = json.loads(run_cli("evaluate", *labelled, "-m", "m.tweetsent", "--json").stdout)
    assert figures["classes"]["negative"]["posts"] == english.labels[1::2].count("negative")
    assert figures["macro_f1"] > 75
    assert "macro-recall" in run_cli("evaluate", *labelled, "-m", "rules").stdout
    shown = run_cli("explain", "[red]not helpful\x1b[2J", "-m", "m.tweetsent").stdout
    assert "negation" in shown
    assert "bias" in shown
    assert "\x1b" not in shown


def test_normalize_a_table_and_a_token_file(run_cli, tmp_path):
    (tmp_path / "in.csv").write_text("text\nGak enak bgt\n")
    assert (
        run_cli("normalize", "in.csv", "-l", "id").stdout.splitlines()[1] == "Gak enak bgt,tidak enak sangat"
    )
    (tmp_path / "in.norm").write_text("u\n#tag\n\ngoin\n")
    run_cli("normalize", "in.norm", "-l", "en", "-o", "out.norm")
    assert (tmp_path / "out.norm").read_text() == "u\tyou\n#tag\t#tag\n\ngoin\tgoing\n"


def test_plugins_shows_source_purpose_and_parameters(run_cli):
    shown = run_cli("plugins", "expander").stdout
    assert all(
        part in shown for part in ("steady_em", "tweetsent_plugins", "Keeps the seeds", "epsilon=0.98")
    )


def test_plugins_describes_the_main_kinds_and_only_names_the_others(run_cli):
    main, specialised = run_cli("plugins").stdout.split("Specialised kinds")
    assert "epsilon=0.98" in main and "decay=0.7" not in main + specialised
    assert "edit_distance, frequency, kernel" in specialised
    assert "decay=0.7" in run_cli("plugins", "ranker").stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["predict"], 2, "--text"),
        (["predict", "in.csv", "-l", "klingon"], 2, "Valid names"),
        (["predict", "missing.csv"], 3, "no file missing.csv"),
        (["predict", "in.csv", "-m", "in.csv"], 3, "not a tweetsent model"),
        (["predict", "in.csv", "-o", "in.csv"], 4, "also an input"),
        (["predict", "in.csv", "-o", "x.csv", "--rejects", "x.csv"], 4, "x.csv"),
        (["predict", "in.csv", "--text-column", "body"], 2, "body"),
        (["evaluate", "in.csv"], 3, "--label-column"),
        (["train", "numbers.csv", "-l", "en", "-o", "m"], 3, "--labels 0=negative,1=positive"),
        (["bootstrap", "in.csv", "-l", "en", "-o", "out"], 3, "at least 30"),
        (["bootstrap", "in.csv", "-l", "en", "-o", "out", "--set", "seed.nme=x"], 2, "seed.nme"),
    ],
)
def test_a_mistake_gets_a_message_and_an_exit_code(run_cli, tmp_path, arguments, code, message):
    (tmp_path / "in.csv").write_text("text\nhello\n")
    (tmp_path / "numbers.csv").write_text("text,label\ngood,1\nbad,0\n")
    assert message in run_cli(*arguments, code=code).stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.csv", "numbers.csv"]


def test_piping_into_head_is_quiet(tweetsent_command, large_pool):
    command = [*tweetsent_command, "predict", large_pool, "-l", "en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"text,prediction")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_leaves_the_earlier_output(tweetsent_command, large_pool, tmp_path, sent):
    (tmp_path / "out.csv").write_text("earlier")
    command = [*tweetsent_command, "predict", *[large_pool] * 30, "-l", "en", "-o", tmp_path / "out.csv"]
    # A test run in the background inherits an ignored SIGINT, which a terminal's command doesn't.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal) as process:
        while process.poll() is None and not any(file.stat().st_size > 100 for file in tmp_path.iterdir()):
            time.sleep(0.02)
        process.send_signal(sent)
        assert b"Traceback" not in process.stderr.read()
    assert (tmp_path / "out.csv").read_text()[:100] == "earlier"
    if sent != signal.SIGKILL:
        assert process.returncode == 130
        assert len(list(tmp_path.iterdir())) == 1
