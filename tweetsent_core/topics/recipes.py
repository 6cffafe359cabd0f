"""A monitor's recipe in each language that the posts may be in."""

from collections.abc import Iterable
from pathlib import Path

from tweetsent_core.errors import UsageError, choices
from tweetsent_core.io.yaml_file import read_mapping
from tweetsent_core.language import AUTO
from tweetsent_core.params import build_fields, describe
from tweetsent_core.recipe import Overrides, Recipe, RecipeSource, as_yaml, load_recipe, override_pairs
from tweetsent_core.recipe.steps import with_absolute_files
from tweetsent_core.registry import registry
from tweetsent_core.topics.steps import MonitorSteps, RunOptions

LANGUAGE_KEYS = ("tokenize", "normalize", "score")
SHARED_KEYS = ("format", "description", "word_files")


class MonitorRecipe:
    """Packs have their own defaults, so `auto` needs a recipe for each. They share the monitor's steps."""

    def __init__(
        self, source: RecipeSource, lang: str, overrides: Overrides, word_files: Iterable[str | Path]
    ) -> None:
        self.lang = lang
        overrides = override_pairs(overrides)
        files, codes = list(word_files), registry().names("language") if lang == AUTO else [lang]
        first = load_recipe(source, codes[0], overrides, files)
        if (steps := first.section("monitor", MonitorSteps)) is None:
            raise UsageError(
                "This recipe has no 'monitor' key. Use the recipe monitor or optah2012, or extend one."
            )
        self.steps: MonitorSteps = steps
        self.word_files = first.word_files
        self.overridden = {key.partition(".")[0] for key, _ in overrides}
        own = self.steps.by_language
        for code, keys in own.items():
            if code not in (installed := registry().names("language")):
                raise UsageError(f"monitor.by_language.{code}: no such pack. {choices(code, installed)}")
            for key in keys.keys() - LANGUAGE_KEYS:
                raise UsageError(
                    f"monitor.by_language.{code}.{key}: unknown key. {choices(key, LANGUAGE_KEYS)}"
                )
        self.of_language: dict[str, Recipe] = {
            code: load_recipe(source, code, [*own.get(code, {}).items(), *overrides], files) for code in codes
        }

    def reads_as_usual(self, code: str) -> bool:
        """Whether it cuts and normalises this language's posts as the built-in recipe does."""
        own, usual = self.of_language[code].resolved(), load_recipe("monitor", code).resolved()
        return all(own[key] == usual[key] for key in ("tokenize", "normalize"))

    def to_yaml(self, folder: Path | None = None) -> str:
        """Every key that the monitor reads, with its value. Files are named as seen from `folder`."""
        resolved = {code: recipe.resolved() for code, recipe in self.of_language.items()}
        first = next(iter(resolved.values()))
        data = {key: first[key] for key in SHARED_KEYS} | {"monitor": describe(self.steps)}
        data["monitor"]["options"] = {
            name: value for name, value in vars(self.steps.options).items() if value
        }
        if self.lang == AUTO:
            data["monitor"]["by_language"] = {
                code: {key: recipe[key] for key in LANGUAGE_KEYS} for code, recipe in resolved.items()
            }
        else:
            data["monitor"]["by_language"] = {}
            data = {"extends": None, "lang": self.lang} | data | {key: first[key] for key in LANGUAGE_KEYS}
        return as_yaml(data, folder)


def saved_options(file: Path) -> RunOptions | None:
    """None if there is no recipe, or it doesn't record them, as an earlier release's doesn't."""
    monitor = with_absolute_files(read_mapping(file), file.parent).get("monitor") if file.is_file() else None
    options = monitor.get("options") if isinstance(monitor, dict) else None
    return None if options is None else build_fields(RunOptions, options, "monitor.options")
