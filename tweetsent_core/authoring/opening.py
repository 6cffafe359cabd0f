"""Opens a pack that its author is working on, whether or not it is installed."""

import os
from pathlib import Path

from tweetsent_core.errors import UsageError, choices
from tweetsent_core.language import ANY_LANGUAGE, Language
from tweetsent_core.packs.folder import lineage, load_tables, pack_folder, read_settings
from tweetsent_core.packs.own_words import read_own_words, with_own_words
from tweetsent_core.recipe import BASE, Overrides, Recipe, load_recipe, pack_defaults
from tweetsent_core.registry import registry
from tweetsent_core.text.analyzer import Analyzer

# Where `pack new` puts the data, seen from the project's folder.
INSIDE_PROJECT = "src/*/*/pack.yaml"


def find_pack(pack: str | Path) -> Path:
    """The data folder of an installed pack's code, of a folder, or of a project that holds one."""
    installed = registry().names("language")
    if isinstance(pack, str) and pack in installed:
        return pack_folder(pack)
    folder = Path(os.path.abspath(pack))  # noqa: PTH100 (resolve() would lose a link's name, which is the code)
    if not folder.is_dir():
        raise UsageError(
            f"'{pack}' is neither an installed pack nor a folder. {choices(str(pack), installed)}"
        )
    if (folder / "pack.yaml").is_file():
        return folder
    inside = sorted(file.parent for file in folder.glob(INSIDE_PROJECT))
    if len(inside) > 1:
        raise UsageError(f"{pack} holds several packs. Name one: {', '.join(map(str, inside))}.")
    if not inside:
        raise UsageError(f"{pack} has no pack.yaml. `tweetsent pack new` writes a pack to start from.")
    return inside[0]


def pack_recipe(folder: Path, name: str = BASE, changes: Overrides = ()) -> Recipe:
    """A built-in recipe with the pack's own defaults on top, and then the `changes`."""
    defaults = pack_defaults(lineage(folder.name, folder).values())
    if "extends" in defaults:
        raise UsageError("extends: a pack's defaults always go on top of the base recipe.")
    base = str(registry().path("recipe", name))
    return load_recipe({"extends": base} | defaults, ANY_LANGUAGE, changes)


def new_to_parent(words: list[str], folder: Path) -> list[str]:
    """The words that a pack's parent, if it has one, neither lists nor has as common words."""
    if not (code := read_settings(folder).extends):
        return words
    parent = Language.installed(code)
    listed, base, zipf = parent.lexicon.whole_words, parent.lexicon.base, parent.dictionary.zipf
    return [word for word in words if base(word) not in listed and not zipf(word)]


def pack_analyzer(folder: Path, recipe: Recipe | None = None) -> Analyzer:
    """As `Recipe.analyzer`, which can open only an installed pack. By default it has the pack's own steps."""
    recipe, tables = recipe or pack_recipe(folder), load_tables(folder, folder.name)
    if recipe.word_files:
        tables = with_own_words(tables, read_own_words(recipe.word_files))
    return Analyzer(Language(tables), recipe.tokenize, recipe.normalize, recipe.score)
