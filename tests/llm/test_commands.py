"""`predict --llm`, and what the other commands make of it."""

import csv
import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import tweetsent
from tweetsent import InputError, LargeModel, Predictor, ReadOptions, UsageError
from tweetsent_core.llm.correction import margins

FAST = "--lang", "en", "--model", "shipped"


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def answered(chat, tmp_path, english):
    """Runs `predict_files` with the fast model, on the sample unless a file is given."""

    def run(path=english.path, name="out.csv", posts=40, lang="en", **options):
        llm = LargeModel("big", chat.url, posts)
        tweetsent.predict_files([path], tmp_path / name, Predictor(lang), llm=llm, **options)
        return tmp_path / name

    return run


def knows(chat, sample, change=lambda label: label):
    labels = dict(zip(sample.texts, sample.labels, strict=True))
    chat.reply = lambda request: change(labels.get(request["messages"][-1]["content"], "neutral"))


def test_the_least_sure_of_all_batches_are_asked(chat, answered, english, read_rows, monkeypatch):
    monkeypatch.setattr("tweetsent_core.in_parts.POSTS_PER_PART", 50)
    rows, local = read_rows(answered(posts=10)), tweetsent.predict(english.texts, "en")
    assert set(chat.posts) == {english.texts[n] for n in margins(local.probabilities).argsort()[:10]}
    assert [row["text"] for row in rows] == english.texts
    for row, own in zip(rows, local.labels, strict=True):
        expected = ("positive", "llm:big") if row["text"] in chat.posts else (own, "shipped")
        assert (row["prediction"], row["answered_by"]) == expected
        assert max(local.label_set, key=lambda label: float(row[f"p_{label}"])) == row["prediction"]


def test_unread_posts_come_first_copies_share_a_reply_and_failures_stay_local(chat):
    chat.reply = lambda request: "?" if request["messages"][-1]["content"] == "I hate it" else "positive"
    posts = ["I hate it", "", "Это очень хорошо", "это очень хорошо"]
    first = tweetsent.predict(posts, "en", "shipped", llm=LargeModel("big", chat.url, 1))
    assert [each.answered_by for each in first] == ["shipped", "", "llm:big", "llm:big"]
    more = tweetsent.predict(posts, "en", "shipped", llm=LargeModel("big", chat.url))
    assert more.labels == first.labels == ["negative", "", "positive", "positive"]
    assert more[1:].to_polars()["answered_by"].to_list() == ["", "llm:big", "llm:big"]
    assert chat.posts == [posts[2], posts[0]]


def test_a_function_beside_the_accurate_model(chat):
    found = tweetsent.predict(
        ["I love it", "it is a seat"], "en", llm=LargeModel(lambda _: ["negative"], posts=1)
    )
    assert sorted(found.answered_by) == ["accurate", "llm:<lambda>"]
    assert tweetsent.predict("I love it", "en", "rules", llm=lambda _: ["negative"]).label == "negative"


def test_own_classes_are_asked_by_name(chat):
    model = tweetsent.train(
        ["lost bag", "late plane"] * 5, ["bags", "delay"] * 5, "en", overrides={"classes": ["bags", "delay"]}
    )
    chat.reply = lambda _: "delay"
    assert tweetsent.predict("lost bag", model=model, llm=LargeModel("big", chat.url)).label == "delay"
    assert "- bags\n- delay" in chat.requests[0]["messages"][0]["content"]


def test_the_command_says_what_it_sends_and_what_it_cost(chat, run_cli):
    table = "q1,q2\nit is a seat,I love it\n,the food\n"
    questions = "--text-column", "q1", "--text-column", "q2"
    done = run_cli("predict", "-", *FAST, *questions, *chat.options, "--llm-posts", 2, "-j", 2, input=table)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(row["q1_answered_by"], row["q2_answered_by"]) for row in rows] == [
        ("llm:big", "shipped"),
        ("", "llm:big"),
    ]
    assert f"Sending up to 2 posts to big at {chat.url}" in done.stderr
    assert "200 tokens in, 10 out" in done.stderr
    done = run_cli("predict", "--text", "ZVA is bad", "--target", "Zuvira=ZVA", *FAST, *chat.options)
    assert done.stdout.strip().endswith(",en,true,llm:big")
    assert "Zuvira" in chat.requests[-1]["messages"][0]["content"]
    assert chat.posts[-1] == "ZVA is bad"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("-", "--stream"), "--stream never has"), (("--text", "a", "--llm-posts", -1), "negative")],
)
def test_refusals(chat, run_cli, arguments, message):
    assert message in run_cli("predict", *arguments, *chat.options, code=2, input="").stderr
    assert not chat.posts


def test_nothing_is_sent_before_the_output_is_known_to_be_writable(chat, english):
    with pytest.raises(tweetsent.OutputError):
        tweetsent.predict_files(
            [english.path], english.path, Predictor("en"), llm=LargeModel("big", chat.url)
        )
    assert not chat.posts


def test_targets(chat, answered, save, read_rows, tmp_path):
    texts = ["Zuvira beats Norvale"] * 2 + ["Это Zuvira, очень плохо и долго", "Это плохо", "a nice day"]
    names = ["Zuvira", "Norvale", "", "", ""]
    path = save("in.csv", [{"text": text, "brand": name} for text, name in zip(texts, names, strict=True)])
    chat.reply = lambda request: "negative" if "Norvale" in request["messages"][0]["content"] else "positive"
    rows = read_rows(answered(path, target="Zuvira"))
    assert [row["prediction"] for row in rows] == ["positive"] * 3 + [""] * 2
    out = answered(path, "each.csv", options=(options := ReadOptions(target_column="brand")))
    assert [row["prediction"] for row in read_rows(out)[:2]] == ["positive", "negative"]
    shares = tweetsent.estimate_shares_files([out], tmp_path / "s.csv", options=options)
    assert shares.columns()["share"].tolist() == pytest.approx([0.2, 0, 0.8])


@pytest.mark.parametrize("in_file", [False, True])
def test_a_persons_labels_overrule_and_correct_it(chat, answered, english, save, read_rows, caplog, in_file):
    knows(chat, english, {"negative": "positive", "positive": "neutral", "neutral": "negative"}.get)
    rows = [
        {"text": row["text"], "mine": row["intended"] * (n % 3 == 0)} for n, row in enumerate(english.rows)
    ]
    given = {"labelled": save("mine.csv", rows[::3])} if in_file else {}
    caplog.set_level("INFO")
    path = english.path if in_file else save("in.csv", rows)
    out = read_rows(answered(path, posts=200, options=ReadOptions(label_column="mine"), **given))
    assert {row["answered_by"] for row in out[::3]} == {"person"}
    assert [row["prediction"] for row in out[::3]] == english.labels[::3]
    asked = [n for n, row in enumerate(out) if row["answered_by"] == "llm:big+labels"]
    assert np.mean([out[n]["prediction"] == english.labels[n] for n in asked]) > 0.8
    assert "the local model is better" in caplog.text
    assert len(chat.posts) == 200
    audit = save("audit.csv", [{"text": row["text"], "label": row["intended"]} for row in english.rows[::3]])
    with pytest.raises(InputError, match="didn't draw"):
        tweetsent.estimate_shares_files([audit.with_name("out.csv")], None, audit=audit)


def test_shares_counts_the_replies_and_takes_an_audit(chat, answered, english, save, read_rows, tmp_path):
    out = answered(posts=200)
    share = np.mean([row["prediction"] == "positive" for row in read_rows(out)])
    count = partial(tweetsent.estimate_shares_files, output=tmp_path / "s.csv", lang="en")
    assert count([out]).columns()["share"][2] == pytest.approx(share, abs=0.005)
    audit = save("audit.csv", [{"text": row["text"], "label": row["intended"]} for row in english.rows[::2]])
    assert count([out], audit=audit).columns()["share"][2] == pytest.approx(
        english.labels.count("positive") / 420, abs=0.06
    )
    with pytest.raises(UsageError, match="can't be counted"):
        count([out], lang="es")
    tweetsent.predict_files([english.path], tmp_path / "plain.csv", Predictor("en"))
    with pytest.raises(InputError, match=r"llm:big.*not be alike"):
        count([out, tmp_path / "plain.csv"], by="file")
    assert any("one group" in each for each in count([out, answered(name="few.csv")], by="file").cautions)


@pytest.mark.parametrize("lang", ["en", "auto"])
def test_monitor_keeps_the_replies(chat, answered, english, save, read_rows, tmp_path, lang):
    texts = [*english.texts, "Это очень хорошо", ""]
    out = answered(
        save("in.csv", [{"text": text, "entity": "Zuvira"} for text in texts]), posts=200, lang=lang
    )
    tweetsent.monitor_files([out], tmp_path / "m", lang)
    posts = tmp_path / "m" / "posts.csv"
    before, after = ([(row["prediction"], row["answered_by"]) for row in read_rows(p)] for p in (out, posts))
    assert before == after
    assert "stored there" in tweetsent.estimate_shares_files([posts], tmp_path / "s.csv").source
    tweetsent.monitor_files([out], tmp_path / "anew", lang, model="rules")
    assert [row["prediction"] for row in read_rows(tmp_path / "anew" / "posts.csv")] != [a for a, _ in after]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_its_labels_do_not_pass_as_a_persons(answered, save, read_rows, tmp_path, is_renamed):
    rows = read_rows(out := answered())
    for row in rows:
        row["label"] = row.pop("prediction") if is_renamed else row["prediction"]
    path = save("labelled.csv", rows)
    with pytest.raises(InputError, match="large model's answers"):
        tweetsent.estimate_shares_files([out], tmp_path / "s.csv", audit=path)
    with pytest.raises(InputError, match="large model's answers"):
        tweetsent.train_files([path], tmp_path / "m.tweetsent", "en")
    assert tweetsent.train_files(
        [out], tmp_path / "m.tweetsent", "en", options=ReadOptions(label_column="intended")
    )


def test_evaluate_in_python_measures_a_function_beside_the_local_model(english, tmp_path):
    rows = [{"text": "I love it", "stars": 1}, {"text": "I hate it", "stars": 1}]
    (stars := tmp_path / "stars.jsonl").write_text(
        "\n".join(map(json.dumps, [*rows, {"text": "so good", "stars": 5}]))
    )
    rated = tweetsent.evaluate_files([stars], Predictor("en"), tweetsent.ReadOptions(label_column="stars"))
    assert (rated.opposed, rated.by_rating["5"]["positive"], rated.llm) == (1, 1, None)

    truth, options = (
        dict(zip(english.texts, english.labels, strict=True)),
        tweetsent.ReadOptions(label_column="intended"),
    )
    found = tweetsent.evaluate_files(
        [english.path],
        Predictor("en", "rules"),
        options,
        llm=lambda posts: [truth.get(post) for post in posts],
    )
    assert found.llm.systems["large"]["macro_f1"] == 100 > found.llm.systems["local"]["macro_f1"]


def test_evaluate_says_which_is_better(chat, english, run_cli):
    knows(chat, english, lambda label: label.replace("neutral", "negative"))
    command = (
        "evaluate",
        english.path,
        *FAST,
        "--label-column",
        "intended",
        "--labels",
        "neutral=negative",
        *chat.options,
    )
    assert "llm:big is better" in run_cli(*command, "--llm-posts", 150).stdout
    found = json.loads(run_cli(*command, "--json").stdout)
    local, large, quarter, _ = found["llm"]["systems"].values()
    assert local["macro_f1"] < quarter["macro_f1"] < large["macro_f1"]
    assert large["low"] > 0
    assert (found["posts"], len(chat.posts)) == (420, 200)


def test_an_experiment_takes_it_only_from_its_caller(chat, english):
    knows(chat, english, lambda label: "?" if len(chat.posts) == 1 else label)
    data = {"mine": {"lang": "en", "test": english.path, "label_column": "intended"}}
    trial = {"data": data, "systems": {"rules": None}, "studies": {"one": {"repeats": 2}}, "resamples": 1000}
    with pytest.raises(UsageError, match="llm"):
        tweetsent.experiment(trial | {"systems": {"big": {"llm": "big"}}})
    with pytest.raises(UsageError, match="200 may be sent"):
        tweetsent.experiment(trial, jobs=1, llm=LargeModel("big", chat.url))
    assert not chat.posts
    results = tweetsent.experiment(trial, jobs=1, llm=LargeModel("big", chat.url, 500))
    score = next(each for each in results.scores if each.system == "llm:big")
    assert score.difference > 0 and score.significant
    assert any("random guess: 1" in note for note in results.notes)


def test_the_manuals_example(chat, capsys):
    page = (Path(__file__).parents[2] / "docs" / "large-models.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "llm:my_model" in capsys.readouterr().out


@pytest.mark.parametrize("posts", [3, 40])
def test_a_second_predict_does_not_make_them_a_persons(answered, english, save, read_rows, tmp_path, posts):
    plain, again, third = (tmp_path / f"{name}.csv" for name in ("plain", "again", "third"))
    for source, output in ((english.path, plain), (answered(posts=posts), again), (again, third)):
        tweetsent.predict_files([source], output, Predictor("en"))
    rows = read_rows(again)
    assert "answered_by" not in rows[0] and "answered_by_input" in rows[0]
    assert tweetsent.estimate_shares_files([plain, again], tmp_path / "s.csv", by="file").comparison
    renamed = save("renamed.csv", [{"mine": row.pop("prediction_input")} | row for row in rows])
    for path, name in ((again, "prediction_input"), (third, "prediction_input"), (renamed, "mine")):
        with pytest.raises(InputError, match="large model's answers"):
            answered(name="x.csv", labelled=path, options=ReadOptions(label_column=name))


def test_a_users_own_answered_by_column_keeps_its_name(save, read_rows, tmp_path):
    path = save("in.csv", [{"text": "I love it", "answered_by": "Ana"}])
    for output in (tmp_path / "a.csv", tmp_path / "b.csv"):
        tweetsent.predict_files([path], path := output, Predictor("en"))
    assert read_rows(path)[0]["answered_by"] == "Ana"


@pytest.fixture
def joined(save, read_rows, tmp_path):
    """The shares of one file that has the rows of several, a batch each."""

    def count(*paths, **options):
        parts = [{"batch": f"b{n}"} | row for n, path in enumerate(paths) for row in read_rows(path)]
        rows = [row | {"answered_by": row.get("answered_by", "")} for row in parts]
        return tweetsent.estimate_shares_files(
            [save("all.csv", rows)], tmp_path / "s.csv", by="batch", **options
        )

    return count


def test_groups_from_unlike_runs_are_not_compared(chat, answered, joined, english, tmp_path):
    half, other = answered(posts=200), tmp_path / "other.csv"
    for model, llm in (("shipped", None), ("rules", "big"), ("shipped", "bigger")):
        tweetsent.predict_files(
            [english.path], other, Predictor("en", model), llm=llm and LargeModel(llm, chat.url, 5)
        )
        with pytest.raises(InputError, match="not be alike"):
            joined(half, other)
    for posts, is_compared in ((0, False), (3, False), (60, True)):
        shares = joined(half, answered(name="few.csv", posts=posts), compare=["b0", "b1"])
        assert bool(shares.comparison) == is_compared
        assert any("48% of another" in each for each in shares.cautions)
    assert joined(half, answered(name="few.csv", posts=3), predictor=Predictor("en")).comparison


def test_a_small_group_of_one_run_may_have_no_asked_post(answered, joined, save, read_rows):
    rows = sorted(read_rows(answered()), key=lambda row: row["answered_by"])
    shares = joined(save("most.csv", rows[:-12]), save("few.csv", rows[-12:]))
    assert shares.comparison and not any("large model" in each for each in shares.cautions)


def test_a_history_goes_on_only_with_like_answers(answered, english, tmp_path, caplog):
    asked, plain = tmp_path / "asked", tmp_path / "plain"
    tweetsent.monitor_files([english.path], plain, "en")
    for posts in (40, 0, 10):
        tweetsent.monitor_files([out := answered(posts=posts)], asked, "en", previous=asked)
    assert caplog.text.count("Alerts may change") == 1 and "0% of one run and 10% of" in caplog.text
    for path, folder in ((out, plain), (english.path, asked)):
        state = (folder / "state.json").read_bytes()
        with pytest.raises(InputError, match="llm:big and shipped"):
            tweetsent.monitor_files([path], folder, "en", previous=folder)
        assert (folder / "state.json").read_bytes() == state
    with pytest.raises(InputError, match="no large model"):
        tweetsent.monitor(english.texts, "en", previous=asked)


def test_a_model_with_several_classes_a_post(chat, save, read_rows, tmp_path):
    texts, labels = (
        ["lost bag", "late plane", "late plane, lost bag", "hello"],
        ["bags", "delay", "bags;delay", "none"],
    )
    codebook = {"question": "Why?", "classes": {"bags": "luggage", "delay": "late"}, "several": True}
    model = tweetsent.train(texts * 5, labels * 5, "en", codebook=codebook)
    replies = {"lost bag": ["delay", "bags"], "late plane": [], "hello": ["food"]}
    chat.reply = lambda request: replies[request["messages"][-1]["content"]]
    path, out = save("in.csv", [{"text": text} for text in replies]), tmp_path / "out.csv"
    tweetsent.predict_files([path], out, Predictor("en", model), llm=LargeModel("big", chat.url))
    rows = read_rows(out)
    assert [row["answered_by"] for row in rows] == ["llm:big", "llm:big", "own model"]
    assert [[float(row[f"p_{name}"]) > 0.5 for name in ("bags", "delay")] for row in rows[:2]] == [
        [True] * 2,
        [False] * 2,
    ]
    assert [row["prediction"].replace(" ", "") for row in rows[:2]] == ["bags;delay", "none"]
    assert tweetsent.estimate_shares_files([out], tmp_path / "s.csv").posts.tolist() == [3]
