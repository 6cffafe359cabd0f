"""Offers the folder beside this file to tweetsent as a language pack."""

from collections.abc import Iterator
from pathlib import Path

from tweetsent.plugin import Plugin, hookimpl


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    yield Plugin("language", "ms", Path(__file__).parent / "ms")
