"""Reads and checks a user's codebook, and loads the recipe that goes with it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tweetsent_core.errors import UsageError, choices
from tweetsent_core.inputs import Overrides
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.labels import LABELS, NEGATIVE, POSITIVE, Codebook, LabelSet
from tweetsent_core.packs.folder import installed_spellings, label_spellings
from tweetsent_core.progress import log
from tweetsent_core.recipe.loading import RecipeSource, load_recipe, override_pairs
from tweetsent_core.recipe.steps import Recipe

CodebookSource = str | Path | Mapping[str, Any]
OTHER, NOTHING_FITS = "other", "none of the other classes fits"
SWITCHES = {"true": True, "yes": True, "false": False, "no": False}


def recipe_with_codebook(
    source: RecipeSource,
    lang: str,
    overrides: Overrides,
    word_files: Iterable[str | Path],
    given: CodebookSource | None,
) -> Recipe:
    """With classes that are not sentiment's, the default recipe is `codebook`."""
    pairs = override_pairs(overrides)
    if given is not None:
        codebook = read_codebook(given)
        if source == "default" and not LabelSet.of([*codebook.classes], codebook.several).is_sentiment:
            source = "codebook"
        # The first pair keeps a resolved recipe's earlier classes from merging with these.
        pairs[:0] = [("codebook", None), ("codebook", asdict(codebook)), ("classes", [*codebook.classes])]
    recipe = load_recipe(source, lang, pairs, word_files)
    if recipe.codebook and set(recipe.codebook.classes) != set(recipe.classes):
        raise UsageError(f"classes: they must be the codebook's: {', '.join(recipe.codebook.classes)}.")
    return recipe


def read_codebook(source: CodebookSource) -> Codebook:
    """Every word of a file is text, so that a class may be called `no` or `1`."""
    data = source if isinstance(source, Mapping) else read_mapping(Path(source), as_text=True)
    try:
        return _checked(_known(data, ["question", "classes", "catch_all", "several"], "key"))
    except UsageError as error:
        raise UsageError(f"{'The codebook' if isinstance(source, Mapping) else source}: {error}") from None


def _checked(data: Mapping[str, Any]) -> Codebook:
    given, several = data.get("classes"), SWITCHES.get(str(data.get("several", False)).lower())
    if not (given and isinstance(given, Mapping)):
        raise UsageError("under 'classes', give each class an indented line of the form 'name: description'.")
    if several is None:
        raise UsageError("'several' must be true or false.")
    codebook = Codebook(_text(data.get("question"), "'question'"), {}, several=several)
    names = [str(name).strip() for name in given]
    names = [*LabelSet.of(names, True)] if several else _names(names)
    codebook.catch_all = None if several else _catch_all(data.get("catch_all"), names)
    for name, entry in zip(names, given.values(), strict=True):
        if name.lower() == "catch_all" or (name.lower() == "several" and str(entry).lower() in SWITCHES):
            raise UsageError(f"'{name}' is a setting, not a class. Remove the spaces before it.")
        parts = entry if isinstance(entry, Mapping) else {"description": entry}
        parts = _known(parts, ["description", "examples"], f"key of '{name}'")
        described = parts.get("description") or (name == codebook.catch_all and NOTHING_FITS)
        codebook.classes[name] = _text(described, f"the description of '{name}'")
        if examples := parts.get("examples"):
            listed = examples if isinstance(examples, list | tuple) else [examples]
            codebook.examples[name] = [_text(each, f"each example of '{name}'") for each in listed]
    if codebook.catch_all:
        codebook.classes.setdefault(codebook.catch_all, NOTHING_FITS)
    return codebook


def _names(names: list[str]) -> list[str]:
    """Sentiment's classes get their usual names, in any spelling, since the shipped models know them."""
    usual = [label_spellings().get(name.lower(), "") for name in names]
    if all(usual) and {LABELS[NEGATIVE], LABELS[POSITIVE]} <= set(usual) and len(set(usual)) == len(names):
        log.info("The codebook's classes are read as %s, which the shipped models know.", ", ".join(usual))
        return usual
    LabelSet.of(names)
    return names


def _catch_all(given: object, names: list[str]) -> str | None:
    """The class that is named, or else one with a catch-all's name, or else a new one."""
    if given not in (None, "") and str(given) in names:
        return str(given)
    is_wanted = True if given in (None, "") else SWITCHES.get(str(given).lower())
    if is_wanted is None:
        raise UsageError(f"'catch_all' must be false or one of the classes. {choices(str(given), names)}")
    if not is_wanted or set(names) <= set(LABELS):
        return None
    lowered = {name.lower(): name for name in names}
    return next((lowered[word] for word in installed_spellings()["catch_all"] if word in lowered), OTHER)


def _known(given: Mapping[Any, Any], keys: list[str], what: str) -> dict[str, Any]:
    data = {str(key).lower(): value for key, value in given.items()}
    for key in data.keys() - keys:
        raise UsageError(f"'{key}' is not a {what}. {choices(key, keys)}")
    return data


def _text(value: object, what: str) -> str:
    if not (isinstance(value, str) and value.strip()):
        advice = " If it has a colon or starts with a bracket, put it in quotes." * bool(value)
        raise UsageError(f"{what} must be some words.{advice}")
    return " ".join(value.split())
