"""What holds for every public name: wrong arguments are refused clearly, in Python's words."""

import ast
import inspect
import io
import pickle
import re
from functools import wraps
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tweetsent
import tweetsent_core
from tweetsent_core.public import keeping_options, public, reworded

ROOT = Path(__file__).parents[1]
POSTS, LABELS = ["good day", "bad day", "a day"] * 4, ["positive", "negative", "neutral"] * 4
FRAME = pd.DataFrame({"text": POSTS, "label": LABELS})
# No argument takes any of these, save a post (which may be a number) and a switch.
WRONG = [
    FRAME,
    pl.DataFrame({"text": POSTS}),
    pa.table({"text": POSTS}),
    np.zeros((12, 2)),
    FRAME["text"].str,
    b"day",
    len,
    object(),
]
# Some arguments take these, so a call may succeed.
DOUBTFUL = [
    "day",
    "",
    3,
    -1,
    2.5,
    None,
    Path("posts.csv"),
    {},
    {1: 2},
    {"day"},
    [],
    [3],
    [None],
    [[1]],
    [FRAME],
]
FUNCTIONS = [name for name in tweetsent.__all__ if inspect.isfunction(getattr(tweetsent, name))]
REQUIRED = {
    "texts": POSTS, "posts": POSTS, "text": "good day", "labels": LABELS, "predictions": LABELS,
    "paths": ["posts.csv"], "output": "out.csv", "path": "my.tweetsent", "folder": "out", "size": 3,
    "lang": "en", "pack": "en", "code": "it", "source": "rules",
}  # fmt: skip


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("posts.csv", index=False)


def callables(linear_model):
    predictor, normalizer = tweetsent.Predictor("en"), tweetsent.TextNormalizer("en")
    methods = [
        predictor.predict,
        predictor.explain,
        predictor.model_for,
        normalizer.normalize,
        normalizer.trace,
    ]
    methods += [linear_model.predict, linear_model.explain, linear_model.save]
    return [*methods, tweetsent.Predictor, tweetsent.TextNormalizer]


def calls(function, values):
    """Each argument with each value, beside right values for the others that have no default."""
    parameters = inspect.signature(function).parameters
    right = {name: REQUIRED[name] for name, each in parameters.items() if each.default is each.empty}
    return [(name, right | {name: value}) for name in parameters for value in values]


def test_both_packages_give_the_same_names_and_pickle_finds_them():
    assert dir(tweetsent) == dir(tweetsent_core)
    for name in FUNCTIONS:
        assert pickle.loads(pickle.dumps(getattr(tweetsent, name))) is getattr(tweetsent_core, name)
    with pytest.raises(AttributeError, match="module 'tweetsent' has no attribute 'guess'"):
        tweetsent.guess  # noqa: B018


def test_a_value_that_suits_no_argument_is_refused_before_any_work(linear_model):
    # Should a check fail, no server may start.
    server = public(wraps(tweetsent.run_server.__wrapped__)(lambda **_: None))
    functions = [getattr(tweetsent, name) for name in FUNCTIONS if name != "run_server"]
    for function in [server, *functions, *callables(linear_model)]:
        for name, arguments in calls(function, WRONG):
            if name == "llm" and callable(arguments[name]):
                continue
            if function is tweetsent.estimate_shares and name == "by" and hasattr(arguments[name], "columns"):
                assert function(**arguments).posts.sum() == len(POSTS)  # a frame gives a cross-table
                continue
            with pytest.raises(tweetsent.UsageError, match=rf"`{name}` takes|Expected "):
                function(**arguments)
    assert [file.name for file in Path().iterdir()] == ["posts.csv"]


def test_a_doubtful_value_gives_an_answer_or_our_own_error(linear_model):
    quick = [
        tweetsent.estimate_shares,
        tweetsent.evaluate,
        tweetsent.load_model,
        tweetsent.load_recipe,
        tweetsent.draw_audit,
    ]
    refused = 0
    for function in [*quick, *callables(linear_model)[:-2]]:
        for _, arguments in calls(function, DOUBTFUL):
            try:
                function(**arguments)
            except tweetsent.TweetsentError as error:
                refused += 1
                assert not re.search(r"(?<!\S)--\w", str(error))
    assert refused > 100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tweetsent.predict(FRAME), r'not a DataFrame\. Give one column, as in frame\["text"\]'),
        (lambda: tweetsent.predict(Path("posts.csv")), "the path posts.csv. Files are read by"),
        (lambda: tweetsent.predict("posts.csv"), "the path posts.csv. Files are read by"),
        (lambda: tweetsent.predict([Path("posts.csv")]), "the path posts.csv"),
        (lambda: tweetsent.predict(io.BytesIO(b"good")), "not a BytesIO"),
        (lambda: tweetsent.predict({"good", "bad"}), "not a set"),
        (lambda: tweetsent.predict("good", target="x"), "Did you mean 'targets'"),
        (lambda: tweetsent.predict(), "missing 1 required"),
        (lambda: tweetsent.explain(POSTS), "Expected one post, not a list"),
        (
            lambda: tweetsent.train("good", "positive"),
            r"train\(\): `texts` takes a list or a Series, not 'good'",
        ),
        (lambda: tweetsent.predict_files([3], "out.csv"), "not a list that holds 3"),
        (lambda: tweetsent.draw_audit(POSTS, 2.5), "`size` takes a whole number, not 2.5"),
    ],
)
def test_the_message_says_what_was_wrong(call, message):
    with pytest.raises(tweetsent.UsageError, match=message):
        call()


def test_a_bug_below_the_door_is_not_blamed_on_the_caller():
    with pytest.raises(TypeError, match="has no len"):
        public(lambda: len(3))()


def test_one_file_stands_for_a_list_of_one_and_numpy_numbers_for_numbers():
    Path("mine.csv").write_text("kind,term,value\nlexicon,zorp,-4\n")
    assert tweetsent.predict("so zorp", "en", "rules", word_files="mine.csv").label == "negative"
    assert tweetsent.predict_files("posts.csv", "out.csv", jobs=np.int64(1)).total() == len(POSTS)


def in_python(message, function):
    def speak():
        return reworded(message)

    speak.__signature__ = inspect.signature(function)
    return public(speak)()


@pytest.mark.parametrize(
    ("function", "written", "said"),
    [
        ("predict", "Leave --lang out. Add --model rules, or", 'Leave `lang` out. Add `model="rules"`, or'),
        ("predict", "Give --target or --target-column.", "Give `targets`."),
        (
            "predict_files",
            "Give --target or --target-column.",
            "Give `target` or `ReadOptions(target_column=…)`.",
        ),
        ("train", "Add --set 'classes=[a, b]'.", 'Add `overrides=["classes=[a, b]"]`.'),
        ("train", "or use --set seed.name=lexicon.", 'or use `overrides=["seed.name=lexicon"]`.'),
        ("train", "as --labels 0=negative,1=x", 'as `mapping={"0": "negative", "1": "x"}`'),
        (
            "estimate_shares",
            "--labels maps it. --draw 300, then",
            "`labels` maps it. `draw_audit(size=300)`, then",
        ),
        (
            "monitor",
            "leave --previous out. Or add --previous out.",
            'leave `previous` out. Or add `previous="out"`.',
        ),
        ("monitor", "Use --time-column.", "Use `times`."),
        ("predict_files", "Skip them with --rejects FILE.", "Skip them with `ReadOptions(rejects=…)`."),
        (
            "predict",
            "There is no file my--lang.csv, nor '--lang'.",
            "There is no file my--lang.csv, nor '--lang'.",
        ),
    ],
)
def test_an_option_becomes_the_called_functions_argument(function, written, said):
    assert in_python(written, getattr(tweetsent, function)) == said
    with keeping_options():
        assert in_python(written, getattr(tweetsent, function)) == written


def test_every_option_that_a_message_names_has_an_argument():
    files = [*(ROOT / "tweetsent_core").rglob("*.py"), *(ROOT / "plugins").rglob("*.py")]
    written = [
        node.value
        for file in files
        if not {"cli", "serve"} & set(file.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        # A whole command is meant for a shell.
        if not node.value.startswith(" --posts")
    ]
    options = {option for text in written for option in re.findall(r"(?<![^\s(])--[a-z][a-z-]*", text)}
    takers = [*FUNCTIONS, "Predictor", "ReadOptions", "LargeModel"]
    arguments = {name for each in takers for name in inspect.signature(getattr(tweetsent, each)).parameters}
    assert len(options) > 30
    for option in options:
        said = re.fullmatch(r"`(?:\w+\()?(\w+)(?:=…\))?`", in_python(option, tweetsent.plugins))
        assert said and said[1] in arguments, option


def test_errors_and_notices_name_arguments_in_python_and_options_in_a_shell(caplog, run_cli):
    with pytest.raises(tweetsent.UsageError, match=r'`overrides` changes a recipe.*Add `model="rules"`'):
        tweetsent.Predictor(overrides=["a=1"])
    assert "Add --model rules" in run_cli("predict", "--text", "a", "--set", "a=1", code=2).stderr
    tweetsent.evaluate(tweetsent.predict(["good day", "Das Essen war leider kalt"]), LABELS[:2])
    assert '`model="accurate"` reads about' in caplog.text
    assert "--" not in caplog.text
