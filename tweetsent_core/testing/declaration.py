"""Checks that a strategy of any kind can be listed, and built from a recipe."""

import dataclasses

import yaml

from tweetsent_core.errors import TweetsentError
from tweetsent_core.params import build, describe
from tweetsent_core.strategy import Strategy
from tweetsent_core.testing.requirements import require


def check_declaration(strategy: Strategy) -> None:
    cls, params = type(strategy), strategy.get_params(deep=False)
    # A dataclass with no docstring is given its signature as one.
    purpose = (cls.__doc__ or "").strip()
    require(purpose and not purpose.startswith(f"{cls.__name__}("), "It needs a docstring: its purpose.")
    own = {name for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint)}
    undeclared = {name for name in own - params.keys() if not name.endswith("_") and name[0] != "_"}
    require(not undeclared, f"Mark it with @dataclass, or recipes can't set {', '.join(sorted(undeclared))}.")
    marks = {field.name: object() for field in dataclasses.fields(cls)}
    try:
        stored = vars(cls(**marks))
    except Exception as error:
        raise AssertionError(f"The constructor must only store its parameters: {error!r}") from error
    require(stored == marks, "The constructor must only store its parameters, unchanged.")
    try:
        rebuilt = build(cls, yaml.safe_load(yaml.safe_dump(describe(strategy))), strategy.kind)
    except (TweetsentError, yaml.YAMLError) as error:
        raise AssertionError(f"Its parameters can't be written to a recipe and read back: {error}") from error
    require(rebuilt == strategy, "Its parameters change when written to a recipe and read back.")
