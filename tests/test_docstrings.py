"""Every public name says what it does, names its arguments and has an example that works."""

import ast
import dataclasses
import doctest
import inspect
import re
import shutil
import textwrap
from functools import cached_property
from pathlib import Path

import pytest

import tweetsent
import tweetsent_core.sklearn

MANUAL = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
STEPS = ["NormalizeTransformer", "FeatureTransformer", "RecipeClassifier", "make_feature", "make_classifier"]
# `hookimpl` is pluggy's own object.
NAMES = {name: getattr(tweetsent, name) for name in tweetsent.__all__ if name != "hookimpl"}
NAMES |= {name: getattr(tweetsent_core.sklearn, name) for name in STEPS}
# A summary starts with a verb, which none of these is.
NOT_VERBS = "A An The This These It Its One Each For With What Whether How If Of Their Only Takes Returns"


def own_classes(cls):
    return [each for each in cls.__mro__ if each.__module__.startswith("tweetsent")]


def members(cls):
    """Its public methods and properties. scikit-learn adds some of its own."""
    found = {name: value for each in own_classes(cls)[::-1] for name, value in vars(each).items()}
    return {
        name: getattr(cls, name)
        for name, value in found.items()
        if not name.startswith("_")
        and (inspect.isfunction(value) or isinstance(value, property | cached_property | classmethod))
    }


def attributes(cls):
    """The names that its source assigns or annotates, and those of them that have a docstring there."""
    names, described = set(), set()
    for each in own_classes(cls):
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(each))).body
        for line, following in zip(tree.body, [*tree.body[1:], None], strict=True):
            if isinstance(line, ast.AnnAssign | ast.Assign):
                name = ast.unparse(line.target if isinstance(line, ast.AnnAssign) else line.targets[0])
                names.add(name)
                described |= {name} if isinstance(following, ast.Expr) else set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names |= {node.attr} if ast.unparse(node.value) == "self" else set()
    return {name for name in names - described if not name.startswith("_") and not name.endswith("_")}


def listed(text):
    return set(re.findall(r"(?m)^    (\w+): \S", text))


def check(title, thing, needs_example):
    text = inspect.getdoc(thing) or ""
    summary = text.partition("\n\n")[0]
    assert summary.endswith(".") and summary[0].isupper(), f"{title} has no summary"
    assert summary.split()[0] not in NOT_VERBS.split(), f"{title} must start with what it does"
    if callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Exception)):
        parameters = set(inspect.signature(thing).parameters) - {"self"}
        missing = parameters - listed(text)
        if dataclasses.is_dataclass(thing):
            missing &= attributes(thing)
        assert not missing, f"{title} doesn't describe {missing}"
        if inspect.isroutine(thing):
            assert listed(text) <= parameters, f"{title} describes arguments that it lacks"
    assert not needs_example or "Example:\n    >>> " in text, f"{title} has no example"


@pytest.mark.parametrize("name", NAMES)
def test_it_is_described_whole(name):
    thing = NAMES[name]
    check(name, thing, needs_example=True)
    if inspect.isclass(thing):
        texts = "\n".join(inspect.getdoc(each) for each in own_classes(thing))
        assert not attributes(thing) - listed(texts)
        for member, value in members(thing).items():
            check(f"{name}.{member}", value, needs_example=f"`{member}(" in MANUAL and name not in STEPS)


@pytest.mark.parametrize("name", NAMES)
def test_its_examples_work(name, english, tmp_path, monkeypatch):
    """They may use the sample's `posts` and `labels`, and its file as posts.csv."""
    thing, runner = NAMES[name], doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for number, each in enumerate([thing, *(members(thing).values() if inspect.isclass(thing) else ())]):
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        shutil.copy(english.path, "posts.csv")
        names = {"tweetsent": tweetsent, "tweetsent_core": tweetsent_core}
        names |= {"posts": english.texts, "labels": english.labels}
        runner.run(doctest.DocTestParser().get_doctest(each.__doc__ or "", names, name, None, 0))
    assert not runner.failures


def test_the_packages_own_example_works():
    assert doctest.testmod(tweetsent) == (0, 2)
