"""Which model reads which language: the ones given, and else a recipe or each pack's shipped model."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.labels import LABELS
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.model import Model, TrainedModel, read_model
from tweetsent_core.packs.folder import SHIPPED, SHIPPED_MODEL, pack_folder, shipped_file
from tweetsent_core.packs.own_words import read_own_words
from tweetsent_core.registry import registry

if TYPE_CHECKING:
    from tweetsent_core.recipe import Overrides

RULES = "rules"
ModelSource = str | Path | Model | Sequence[str | Path | Model] | None


def load_model(path: str | Path) -> TrainedModel:
    return read_model(Path(path))


def shipped_model(lang: str) -> TrainedModel:
    return read_model(shipped_file(lang))


class ModelChoice:
    """It takes `Predictor`'s arguments, and loads each language's model when that is first needed."""

    def __init__(
        self, lang: str, model: ModelSource, word_files: Iterable[str | Path], overrides: "Overrides"
    ) -> None:
        self._own_words = read_own_words(word_files) if word_files else None
        given, general = _sort_models(model, lang)
        self._models = {code: self._with_own_words(each) for code, each in given.items()}
        self._recipe = None if general == SHIPPED else general
        if self._recipe is not None and not given:
            from tweetsent_core.recipe import recipe_language

            lang = recipe_language(self._recipe, lang)
        self._overrides = _reusable(overrides)
        if self._overrides and self._recipe is None:
            raise UsageError(
                "--set changes a recipe, and a trained model is fixed. Add --model rules, or train again."
            )
        label_sets = {each.label_set for each in given.values()} | ({LABELS} if general else set())
        if len(label_sets) > 1:
            listed = " and ".join(sorted(f"[{', '.join(labels)}]" for labels in label_sets))
            raise UsageError(f"The models must have the same classes in the same order, not {listed}.")
        (self.label_set,) = label_sets
        tables = {code: each.analyzer.language.tables for code, each in given.items()}
        installed = registry().names("language")
        self.packless = [tables[code] for code in given if code not in installed]
        # With no word frequencies, a model's language can't be told from the others that have no pack.
        self.catch_all = [code for code in given if not (tables[code].wordfreq or tables[code].words)]
        self.readers = list(dict.fromkeys([*given, *(installed if general else ())]))
        self.lang = self.readers[0] if len(given) == 1 and self.catch_all == self.readers else lang
        # A wrong name is refused now, not at the first post.
        if self._recipe is not None:
            for code in [code for code in (installed if lang == AUTO else [lang]) if code not in given][:1]:
                if isinstance(self[code], BlendedModel):
                    self.catch_all.append(ANY_LANGUAGE)
        elif lang != AUTO and not given:
            (shipped_file if model else pack_folder)(lang)

    def __getitem__(self, lang: str) -> Model:
        if lang not in self._models:
            self._models[lang] = self._with_own_words(self.load(lang))
        return self._models[lang]

    @property
    def uses_all_cores(self) -> bool:
        return any(model.uses_all_cores for model in self._models.values())

    def load(self, lang: str) -> Model:
        if self._recipe is None and (pack_folder(lang) / SHIPPED_MODEL).exists():
            return shipped_model(lang)
        from tweetsent_core.recipe import (
            load_recipe,
            untrained_model,
        )  # a trained model starts sooner without

        recipe = load_recipe(self._recipe or RULES, lang, self._overrides)
        if recipe.classify is not None:
            raise UsageError(
                f"The recipe '{self._recipe}' must be trained first. Run bootstrap or train with it, "
                "then give --model the model file."
            )
        return untrained_model(recipe)

    def _with_own_words(self, model: Model) -> Model:
        return model if self._own_words is None else model.with_words(self._own_words)


def _sort_models(source: ModelSource, lang: str) -> tuple[dict[str, Model], str | Path | None]:
    """The models for one language each, and the recipe or "shipped" for every other pack, if any."""
    listed = [source] if isinstance(source, str | Path | Model) else list(source or [SHIPPED])
    models: dict[str, Model] = {}
    general = []
    for each in listed:
        if not (isinstance(each, Model) or _is_model_file(each)):
            general.append(each)
            continue
        model = each if isinstance(each, Model) else _open_model(str(each))
        if lang not in (AUTO, model.lang):
            raise UsageError(
                f"The model is for '{model.lang}', not '{lang}'. Leave --lang out, or use another model."
            )
        if model.lang in models:
            raise UsageError(f"Two models are for '{model.lang}'. Give one for each language.")
        models[model.lang] = model
    if len(general) > 1 or (lang != AUTO and len(listed) > 1):
        raise UsageError(
            f"'{general[-1]}' and another model are for the same language. Give one for each language."
        )
    return models, general[0] if general else None


def _reusable(overrides: "Overrides") -> list[tuple[str, Any]]:
    if not overrides:
        return []
    from tweetsent_core.recipe import override_pairs

    return override_pairs(overrides)


def _is_model_file(model: str | Path) -> bool:
    if model == SHIPPED or Path(model).suffix.lower() in (".yaml", ".yml"):
        return False
    return isinstance(model, Path) or model not in registry().names("recipe")


def _open_model(name: str) -> TrainedModel:
    path = Path(name)
    if path.is_dir():
        path /= SHIPPED_MODEL
    if not path.exists():
        hint = "" if path.suffix else f" {choices(name, [SHIPPED, *registry().names('recipe')])}"
        raise InputError(f"There is no model file {path}.{hint}")
    return read_model(path)
