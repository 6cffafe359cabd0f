"""Which model reads which language: the ones given, and else a recipe or each pack's shipped model."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.inputs import Files, Overrides
from tweetsent_core.labels import LABELS, Codebook
from tweetsent_core.language import ANY_LANGUAGE, AUTO
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.model import Model, TrainedModel, inherited, read_model
from tweetsent_core.packs.folder import (
    SHIPPED,
    SHIPPED_MODEL,
    lineage,
    nearest_model,
    pack_folder,
    shipped_file,
)
from tweetsent_core.packs.own_words import read_own_words
from tweetsent_core.registry import registry

RULES, ACCURATE, OWN_MODEL = "rules", "accurate", "own model"
# A post that is only a rating has no language, and so no shipped model to read it.
WITHOUT_A_MODEL = {"extends": RULES, "normalize": {"ratings": True}}
ModelSource = str | Path | Model | Sequence[str | Path | Model] | None


def load_model(path: str | Path) -> TrainedModel:
    """Open a model that `train` or `bootstrap` saved. Opening one never runs code from it.

    Args:
        path: A .tweetsent file, or a results folder that holds one.

    Example:
        >>> tweetsent.Predictor().model_for("en").save("my.tweetsent")
        >>> tweetsent.load_model("my.tweetsent").predict("so good").label
        'positive'
    """
    return read_model(_file_at(path))


def local_model(model: ModelSource, llm: object) -> ModelSource:
    """Beside a large model the encoder's time hardly counts, and it adds nearly three points of macro-F1."""
    return ACCURATE if llm is not None and not model else model


def shipped_model(lang: str) -> TrainedModel:
    model = read_model(file := shipped_file(lang))
    if file.parent == pack_folder(lang):
        return model
    from tweetsent_core.recipe import load_recipe

    model, steps = inherited(model, lang), load_recipe({"start_from": SHIPPED}, lang)
    reading = replace(
        model.analyzer, tokenizer=steps.tokenize, normalizers=steps.normalize, scorer=steps.score
    )
    return replace(model, analyzer=reading)


class ModelChoice:
    """Takes `Predictor`'s arguments, and loads each language's model when that is first needed.

    `languages` are those that have a model. Those in `catch_all` also take posts in languages with no pack.
    """

    def __init__(self, lang: str, model: ModelSource, word_files: Files, overrides: Overrides) -> None:
        self._own_words = read_own_words(word_files) if word_files else None
        given, general = _sort_models(model, lang)
        self._models = {code: self._with_own_words(each) for code, each in given.items()}
        self._recipe = None if general == SHIPPED else general
        if self._recipe is not None and not given:
            from tweetsent_core.recipe import recipe_language

            lang = recipe_language(self._recipe, lang)
        self._overrides = overrides
        self.name = (
            str(general) if general in (SHIPPED, RULES, ACCURATE) and not (given or overrides) else OWN_MODEL
        )
        if self._overrides and self._recipe is None:
            raise UsageError(
                "--set changes a recipe, and a trained model is fixed. Add --model rules, or train again."
            )
        label_sets = {each.label_set for each in given.values()} | ({LABELS} if general else set())
        if len(label_sets) > 1:
            listed = " and ".join(sorted(f"[{', '.join(labels)}]" for labels in label_sets))
            raise UsageError(f"The models must have the same classes in the same order, not {listed}.")
        (self.label_set,) = label_sets
        if any(each.label_set.several != self.label_set.several for each in given.values()):
            raise UsageError("The models must all give a post one class, or all give it several.")
        tables = {code: each.analyzer.language.tables for code, each in given.items()}
        installed = registry().names("language")
        self.packless = [tables[code] for code in given if code not in installed]
        # With no word frequencies, a model's language can't be told from the others that have no pack.
        self.catch_all = [code for code in given if not (tables[code].wordfreq or tables[code].words)]
        self.languages = list(dict.fromkeys([*given, *(installed if general else ())]))
        self.lang = self.languages[0] if len(given) == 1 and self.catch_all == self.languages else lang
        # One model is loaded now, so that a wrong name or override is refused before the first post.
        if self._recipe is not None:
            for code in [code for code in (installed if lang == AUTO else [lang]) if code not in given][:1]:
                if isinstance(self[code], BlendedModel):
                    self.catch_all.append(ANY_LANGUAGE)
        elif lang != AUTO and not given:
            (shipped_file if model else lineage)(lang)

    def __getitem__(self, lang: str) -> Model:
        if lang not in self._models:
            self._models[lang] = self._with_own_words(self.load(lang))
        return self._models[lang]

    @property
    def uses_all_cores(self) -> bool:
        return any(model.uses_all_cores for model in self._models.values())

    def codebook(self) -> Codebook | None:
        """The one that a model was trained from, if any."""
        recipes = (getattr(each, "about", {}).get("recipe") or {} for each in self._models.values())
        return next((Codebook(**each["codebook"]) for each in recipes if each.get("codebook")), None)

    def load(self, lang: str) -> Model:
        if self._recipe is None and nearest_model(lang):
            return shipped_model(lang)
        # Imported here, because a trained model starts sooner without it.
        from tweetsent_core.recipe import load_recipe, untrained_model

        recipe = load_recipe(self._recipe or WITHOUT_A_MODEL, lang, self._overrides)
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
        if not (isinstance(each, Model) or model_file(each)):
            general.append(each)
            continue
        model = each if isinstance(each, Model) else load_model(each)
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


def model_file(model: str | Path) -> Path | None:
    """The file that `model` names, unless it stands for the shipped models or a recipe."""
    names = [SHIPPED, *registry().names("recipe")]
    if model in names or Path(model).suffix.lower() in (".yaml", ".yml"):
        return None
    if not os.path.exists(path := _file_at(model)):  # noqa: PTH110 (it never raises)
        hint = "" if path.suffix else f" {choices(str(model), names)}"
        raise InputError(f"There is no model file {path}.{hint}")
    return path


def _file_at(path: str | Path) -> Path:
    """A results folder stands for the model in it."""
    return Path(path, SHIPPED_MODEL) if os.path.isdir(path) else Path(path)  # noqa: PTH112 (it never raises)
