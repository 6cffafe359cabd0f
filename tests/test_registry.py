import ast
import subprocess
import sys
import types
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import tweetsent_core
from tweetsent_core import Plugin, PluginError, UsageError, hookimpl, plugins
from tweetsent_core.model.seeding import Seeder
from tweetsent_core.registry import Registry


@dataclass
class Mine(Seeder):
    """Does nothing."""

    size: int = 3


def point(monkeypatch, module_name, *offered):
    module = types.ModuleType(module_name)
    module.tweetsent_plugins = hookimpl(lambda: offered)
    monkeypatch.setitem(sys.modules, module_name, module)
    return EntryPoint("same-name", module_name, "tweetsent")


def test_a_repeated_name_is_an_error_that_names_both_sources(monkeypatch):
    registry = Registry()
    registry.discover(
        [
            point(
                monkeypatch, "first_package", Plugin("seeder", "mine", Mine), Plugin("seeder", "other", Mine)
            ),
            point(monkeypatch, "second_package", Plugin("seeder", "mine", Mine)),
        ]
    )
    with pytest.raises(PluginError, match="first_package and second_package"):
        registry.create(Seeder, "mine")
    assert registry.create(Seeder, "other", size=5) == Mine(5)


def test_a_plugin_that_fails_to_import_is_reported_and_the_rest_load(monkeypatch, caplog):
    registry = Registry()
    broken = EntryPoint("broken", "no_such_module_here", "tweetsent")
    registry.discover([broken, point(monkeypatch, "good_package", Plugin("seeder", "mine", Mine))])
    assert registry.names("seeder") == ["mine"]
    assert "ModuleNotFoundError" in registry.failures["no_such_module_here"]
    assert "no_such_module_here failed to load" in caplog.text


def test_a_lazy_target_that_fails_names_its_source():
    registry = Registry()
    registry.add([Plugin("seeder", "mine", "no_such_module_here:Mine")], "some package")
    with pytest.raises(PluginError, match="from some package failed to load"):
        registry.create(Seeder, "mine")


def test_an_unknown_name_lists_the_valid_ones():
    registry = Registry()
    registry.add([Plugin("seeder", "mine", Mine), Plugin("seeder", "yours", Mine)], "test")
    with pytest.raises(UsageError, match=r"Did you mean 'mine'\? Valid names: mine, yours"):
        registry.create(Seeder, "mime")


def test_a_misspelt_kind_is_pointed_out_wherever_it_shows():
    registry = Registry()
    registry.add([Plugin("seeder", "yours", Mine), Plugin("seedr", "mine", Mine)], "test")
    with pytest.raises(UsageError, match="'mine' is offered as 'seedr'"):
        registry.create(Seeder, "mine")
    with pytest.raises(PluginError, match="offered as 'seedr', but is a seeder"):
        registry.strategy_class("seedr", "mine")
    with pytest.raises(UsageError, match=r"no plugin kind 'seeders'\. Did you mean 'seeder'"):
        registry.names("seeders")


def test_every_built_in_loads_and_has_a_purpose():
    found = plugins()
    assert [info for info in found if info.error or not info.purpose] == []
    em = next(info for info in found if (info.kind, info.name) == ("expander", "em"))
    assert em.parameters["epsilon"] == 0.98
    assert "tweetsent_plugins" in em.source


def test_the_core_never_imports_a_plugin():
    for file in Path(tweetsent_core.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "tweetsent_plugins" not in ast.unparse(node), file


def test_every_public_name_imports():
    assert all(
        getattr(tweetsent_core, name).__name__ == name for name in dir(tweetsent_core) if name != "hookimpl"
    )


def test_predicting_imports_nothing_heavy():
    code = (
        "import sys, tweetsent_core.cli.main, tweetsent_core as t; t.predict(['a lovely day']);"
        "print(*(m for m in ('sklearn', 'scipy', 'spacy', 'pandas', 'torch', 'pyarrow', 'pydantic')"
        " if m in sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )
