"""What `tweetsent.plugin` and the earlier manual promise."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from tweetsent import plugin

ROOT = Path(__file__).parents[1]
# What the examples of release 0.3's manual import from `tweetsent_core`, by module.
RELEASED = {
    "": "Plugin hookimpl",
    ".arrays": "Floats Ints Matrix",
    ".io.reader": "Reader Record",
    ".io.source": "Source",
    ".language": "Language",
    ".model.choosing": "Chooser",
    ".model.classifiers": "Classifier",
    ".model.features": "Feature",
    ".model.model": "Model",
    ".model.seeding": "Expander Posts Seeder Shard ShardedPool",
    ".model.targets": "NamingPost RewritingTargeter",
    ".packs.borrowed": "BorrowedLexicon",
    ".registry": "registry",
    ".shares.estimator": "Estimate Estimator Evidence wilson",
    ".sklearn": "FeatureTransformer make_classifier make_feature",
    ".strategy": "Count Positive Share Weight",
    ".testing": "assert_pack_ok assert_recipe_ok assert_strategy_ok",
    ".text.batch": "Batch",
    ".text.negation": "negated",
    ".text.ranking": "Ranker",
    ".text.scoring": "Scored Scorer",
    ".text.tokens": "Flag Kind Normalizer Piece Rewrite Token Tokenizer",
    ".topics.steps": "Clusterer KeywordCounts Priority ThemeFinder ThemeKeywords TopicFacts Verdict "
    "Weighting",
}


@pytest.mark.parametrize("path", RELEASED)
def test_the_released_examples_imports_still_work(path):
    for name in RELEASED[path].split():
        found = getattr(import_module(f"tweetsent_core{path}"), name)
        assert getattr(plugin, name, found) is found


def test_every_name_imports_and_no_other():
    assert all(getattr(plugin, name) is not None for name in dir(plugin))
    with pytest.raises(ImportError):
        from tweetsent.plugin import Registry  # noqa: F401


def test_it_promises_only_what_the_built_in_plugins_need():
    nodes = (node for file in ROOT.glob("plugins/**/*.py") for node in ast.walk(ast.parse(file.read_bytes())))
    imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == plugin.__name__)
    needed = {alias.name for node in imports for alias in node.names}
    assert set(plugin.__all__) - needed == {"register", "create_strategy"}


def test_the_manual_lists_every_name():
    page = (ROOT / "docs" / "plugin-kinds.md").read_text(encoding="utf-8")
    assert set(plugin.__all__) - set(re.findall(r"`(\w+)[`(]", page)) == set()
