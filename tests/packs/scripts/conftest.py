from functools import cache
from pathlib import Path

import pytest

from tweetsent_core import load_recipe
from tweetsent_core.registry import Plugin, registry


@pytest.fixture(scope="session")
def packs():
    """Tiny model-written packs, each with a trait that English lacks."""
    return Path(__file__).parent / "packs"


@pytest.fixture(autouse=True)
def installed(packs, monkeypatch):
    monkeypatch.setattr(registry(), "_entries", dict(registry()._entries))
    registry().add([Plugin("language", folder.name, folder) for folder in packs.iterdir()], "tests")


@pytest.fixture(scope="session")
def reader():
    return cache(lambda code, recipe="rules": load_recipe(recipe, code).analyzer)
