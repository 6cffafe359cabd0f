"""Labels posts with the rules, a shipped model or a model file, in one language or whichever each is in."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.inputs import ArrowTexts, as_texts, one_text
from tweetsent_core.labels import LABELS
from tweetsent_core.language import ANY_LANGUAGE, AUTO, Language
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.model import Model, TrainedModel, read_model
from tweetsent_core.model.results import Explanation, Predictions
from tweetsent_core.model.targets import (
    Targeter,
    Targets,
    default_targeter,
    each_target,
    explain_toward,
    learned_targeter,
    predict_toward,
)
from tweetsent_core.packs.folder import SHIPPED, SHIPPED_MODEL, pack_folder, shipped_file
from tweetsent_core.packs.own_words import read_own_words
from tweetsent_core.packs.tables import Tables
from tweetsent_core.progress import log
from tweetsent_core.registry import registry
from tweetsent_core.text.chunks import split_once, taken
from tweetsent_core.text.detection import Detector, Group
from tweetsent_core.text.mentions import MentionFinder, Target, composed, read_targets

if TYPE_CHECKING:
    from tweetsent_core.recipe import Overrides

RULES = "rules"
ModelSource = str | Path | Model | Sequence[str | Path | Model] | None


def load_model(path: str | Path) -> TrainedModel:
    return read_model(Path(path))


def shipped_model(lang: str) -> TrainedModel:
    return read_model(shipped_file(lang))


class Predictor:
    """Keep one for many calls: it loads each language's model when first needed, and caches what it reads.

    `model` is None for each pack's shipped model (its rules, if it has none), the name or file of a recipe
    that needs no training such as "rules", a model file, a model, or a list with one for each language.
    With `lang="auto"`, a post that is plainly in a language which none of them reads gets no answer.
    `targeter` is how a model is turned toward a target; by default, the way that suits the model.
    """

    def __init__(
        self,
        lang: str = AUTO,
        model: ModelSource = None,
        word_files: Iterable[str | Path] = (),
        overrides: "Overrides" = (),
        targeter: str | Targeter | None = None,
    ) -> None:
        self._own_words = read_own_words(word_files) if word_files else None
        given, general = _sort_models(model, lang)
        self._models = {code: self._with_own_words(each) for code, each in given.items()}
        self._recipe = None if general == SHIPPED else general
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
        self._has_warned = False
        self._targeter = registry().create(Targeter, targeter) if isinstance(targeter, str) else targeter
        if self._targeter and self._targeter.sentiment_only and not self.label_set.is_sentiment:
            raise UsageError("That targeter needs the sentiment labels. Leave --targeter out.")
        tables = {code: each.analyzer.language.tables for code, each in given.items()}
        installed = registry().names("language")
        self._packless = [tables[code] for code in given if code not in installed]
        # With no word frequencies, a model's language can't be told from the others that have no pack.
        self._catch_all = [code for code in given if not (tables[code].wordfreq or tables[code].words)]
        self._readers = list(dict.fromkeys([*given, *(installed if general else ())]))
        self.lang = self._readers[0] if len(given) == 1 and self._catch_all == self._readers else lang
        # A wrong name is refused now, not at the first post.
        if self._recipe is not None:
            for code in [code for code in (installed if lang == AUTO else [lang]) if code not in given][:1]:
                if isinstance(self.model_for(code), BlendedModel):
                    self._catch_all.append(ANY_LANGUAGE)
        elif lang != AUTO and not given:
            (shipped_file if model else pack_folder)(lang)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_detector"}

    def predict(self, texts: Iterable[object], targets: Targets | None = None) -> Predictions:
        """Takes a list, a Series or an Arrow array. None and NaN are empty posts.

        `targets` is a column with each post's target: a post that doesn't name its own is read whole.
        Or it is one target, such as "Zuvira=@zuvira,ZVA": a post that doesn't name it gets no answer.
        """
        posts = texts if isinstance(texts, ArrowTexts) else as_texts(texts)
        each = None if targets is None else each_target(targets, len(posts))

        def answer(code: str, part: Sequence[str], rows: Iterable[int]) -> Predictions:
            model = self.model_for(code)
            if each is None:
                if learned_targeter(model) and not self._has_warned:
                    self._has_warned = True
                    log.warning(
                        "This model learned sentiment toward a target. Give --target or --target-column."
                    )
                return model.predict(part)
            must_name = isinstance(targets, str | Target)
            return predict_toward(model, self.targeter_for(model), part, [each[r] for r in rows], must_name)

        if self.lang != AUTO:
            return answer(self.lang, posts, range(len(posts)))
        split = split_once(posts)
        groups = self._groups(split)
        if len(groups) == 1 and groups[0].has_reader:
            return answer(groups[0].code, split, range(len(posts)))
        probabilities, languages = (
            np.full((len(posts), len(self.label_set)), np.nan),
            np.empty(len(posts), object),
        )
        names_target = None if each is None else np.zeros(len(posts), bool)
        for code, rows, has_reader in groups:
            if has_reader:
                part = answer(code, taken(split, rows), rows)
                probabilities[rows], languages[rows] = part.probabilities, part.languages
                if names_target is not None:
                    names_target[rows] = part.names_target
            else:
                languages[rows] = code
        return Predictions(probabilities, languages.tolist(), self.label_set, names_target)

    def predict_pair(self, texts_and_targets: tuple[Sequence[str], Targets | None]) -> Predictions:
        """For `Workers.map`, which passes one item."""
        return self.predict(*texts_and_targets)

    def explain(self, text: object, target: str | None = None) -> Explanation:
        post = one_text(text)
        code, _, has_reader = self._groups([post])[0] if self.lang == AUTO else Group(self.lang, [0], True)
        if not has_reader:
            return Explanation(post, code, "", {}, [], 0.0)
        model = self.model_for(code)
        if target is None:
            return model.explain(post)
        return explain_toward(model, self.targeter_for(model), post, *read_targets(target))

    def named(self, texts: Sequence[str], targets: Sequence[Target]) -> list[list[int]]:
        """For each post, the numbers of the targets that it names, in the order in which it does."""
        found: list[list[int]] = [[] for _ in texts]
        groups = (
            self._groups(texts) if self.lang == AUTO else [Group(self.lang, list(range(len(texts))), True)]
        )
        for code, rows, has_reader in groups:
            find = MentionFinder(
                self.model_for(code).analyzer.language if has_reader else Language(Tables(code))
            )
            for row in rows:
                found[row] = list(dict.fromkeys(each.target for each in find(composed(texts[row]), targets)))
        return found

    def targeter_for(self, model: Model) -> Targeter:
        return self._targeter or default_targeter(model)

    def model_for(self, lang: str) -> Model:
        if lang not in self._models:
            self._models[lang] = self._with_own_words(self._load(lang))
        return self._models[lang]

    @property
    def uses_all_cores(self) -> bool:
        return any(model.uses_all_cores for model in self._models.values())

    def _groups(self, posts: Sequence[str]) -> list[Group]:
        return list(self._detector.groups(posts, self._readers, self._catch_all))

    def _load(self, lang: str) -> Model:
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

    @cached_property
    def _detector(self) -> Detector:
        return Detector(packless=self._packless)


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


def predict(
    texts: Iterable[object],
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Iterable[str | Path] = (),
    overrides: "Overrides" = (),
    *,
    targets: Targets | None = None,
) -> Predictions:
    """For many calls, make one `Predictor`."""
    return Predictor(lang, model, word_files, overrides).predict(texts, targets)


def explain(
    text: object,
    lang: str = AUTO,
    model: ModelSource = None,
    word_files: Iterable[str | Path] = (),
    overrides: "Overrides" = (),
    *,
    target: str | None = None,
) -> Explanation:
    return Predictor(lang, model, word_files, overrides).explain(text, target)
