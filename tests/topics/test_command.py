import csv
import json
import os
import subprocess
import sys
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from tweetsent_core.cli.main import application
from tweetsent_core.errors import InputError, OutputError, UsageError
from tweetsent_core.topics.results import FILES
from tweetsent_core.workflows.monitor import monitor_files

SAMPLES = files("tweetsent_resources") / "samples"


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


@pytest.mark.parametrize(("lang", "word"), [("en", "luggage"), ("es", "app"), ("id", "paket")])
def test_the_samples_main_complaint_is_an_early_alert(lang, word, tmp_path):
    source = SAMPLES / f"{lang}.csv"
    monitor_files([source], tmp_path, model="rules")
    given, posts, topics = read(source), read(tmp_path / "posts.csv"), read(tmp_path / "topics.csv")
    assert [{name: post[name] for name in given[0]} for post in posts] == given
    assert {"prediction", "p_negative", "p_neutral", "p_positive", "prediction_lang"} < posts[0].keys()
    assert any(word in topic["name"].lower() and topic["priority"] == "alert" for topic in topics[:3])
    for topic in topics:
        own = [post for post in posts if post["topic_id"] == topic["topic_id"]]
        assert len(own) == int(topic["posts"])
        assert sum(post["prediction"] == "negative" for post in own) == int(topic["negative"])
        assert {post["entity"] for post in own} == {topic["entity"]}


@pytest.mark.parametrize("lang", ["auto", "es"])
def test_the_saved_recipe_repeats_the_run_in_another_process(lang, tmp_path):
    source, first, second = SAMPLES / "es.csv", tmp_path / "first", tmp_path / "second"
    monitor_files([source], first, lang, "optah2012", overrides=["monitor.clusterer.threshold=0.3"])
    command = [sys.executable, "-c", "from tweetsent_core.cli.main import main; main()", "monitor", source]
    subprocess.run(
        [*command, "-r", first / "recipe.yaml", "-o", second],
        check=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    for name in FILES:
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


def test_gold_topics_are_scored_and_tuned(posts, tmp_path):
    source = write(tmp_path / "in.csv", text=posts, topic="aaaabbbbbbc")
    command = ["monitor", str(source), "-l", "en", "-o", str(tmp_path / "out"), "--gold-column", "topic"]
    assert CliRunner().invoke(application([]), command).stdout.split()[-4:] == [
        "0.2",
        "100.0",
        "100.0",
        "100.0",
    ]
    tuned = (
        CliRunner()
        .invoke(application([]), [*command, "--tune", "--set", "monitor.clusterer.threshold=1"])
        .stdout
    )
    (chosen,) = [line.split() for line in tuned.splitlines() if "chosen" in line]
    assert chosen[3] == "100.0"
    assert f"threshold: {chosen[0]}," in (tmp_path / "out/recipe.yaml").read_text()


def test_own_words_change_the_sentiment(tmp_path):
    source = write(tmp_path / "in.csv", text=[f"the {thing} is zorped" for thing in ("app", "site", "till")])
    words = tmp_path / "lexicon.tsv"
    words.write_text("zorped\t-3\n")
    result = monitor_files([source], tmp_path / "out", "en", model="rules", word_files=[words])
    assert [topic.name for topic in result.alerts] == ["“the app is zorped”"]


def test_an_exports_reposts_are_not_voices(tmp_path):
    original = {"text": "My suitcase is lost, awful"}
    repost = {"text": "RT @ann: My suitcase is…", "retweeted_status": original}
    source = tmp_path / "in.jsonl"
    source.write_text("\n".join(map(json.dumps, [original, repost, repost, repost])))
    facts = monitor_files([source], tmp_path / "out", "en").topics[0].facts
    assert (facts.posts, facts.voices, facts.reposts) == (4, 1, 3)


def test_formulas_stay_text(tmp_path):
    source = write(tmp_path / "in.csv", text=["=SUM(A1) refund"] * 2, entity=["=1+1"] * 2)
    monitor_files([source], tmp_path / "out", "en")
    (topic,) = read(tmp_path / "out/topics.csv")
    assert (topic["entity"], topic["typical_post"]) == ("'=1+1", "'=SUM(A1) refund")


def test_failures_write_nothing(posts, tmp_path):
    source = write(tmp_path / "posts.csv", text=posts)
    with pytest.raises(OutputError, match="also an input"):
        monitor_files([source], tmp_path, "en")
    with pytest.raises(UsageError, match="no column 'topic'"):
        monitor_files([source], tmp_path / "out", "en", gold_column="topic")
    source.write_text("")
    with pytest.raises(InputError, match="no posts"):
        monitor_files([source], tmp_path / "out", "en")
    assert list(tmp_path.iterdir()) == [source]


def test_loading_a_monitor_recipe_imports_nothing_heavy():
    code = (
        "import sys; from tweetsent_core.recipe import load_recipe; load_recipe('monitor', 'en');"
        "load_recipe('optah2012', 'en'); print({'scipy', 'sklearn', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
