from dataclasses import dataclass

import pytest

from tweetsent_core import UsageError, load_recipe


@dataclass
class Shape:
    size: int = 1


def test_a_section_is_built_and_checked_by_whoever_asks_for_it():
    assert load_recipe("rules", "xx").section("monitor", Shape) is None
    recipe = load_recipe("rules", "xx", ["monitor.size=3"])
    assert load_recipe(recipe.resolved(), "xx").section("monitor", Shape) == Shape(3)
    with pytest.raises(UsageError, match=r"monitor\.sise: unknown key. Did you mean 'size'"):
        load_recipe("rules", "xx", ["monitor.sise=3"]).section("monitor", Shape)


@pytest.mark.parametrize("key", ["monitr", "sections"])
def test_only_declared_sections_are_keys(key):
    with pytest.raises(UsageError, match=f"{key}: unknown key.*monitor"):
        load_recipe({key: {}}, "xx")
