"""A checked recipe, with every step as a strategy: the files that it names, and its untrained model."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tweetsent_core.arrays import Bools
from tweetsent_core.errors import UsageError
from tweetsent_core.labels import LABELS, Codebook, LabelSet
from tweetsent_core.language import Language
from tweetsent_core.model.blend import BlendedModel, PretrainedClassifier
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.model.classifiers import Classifier, LinearClassifier
from tweetsent_core.model.features import Feature
from tweetsent_core.model.model import Model, TrainedModel, inherited, read_model
from tweetsent_core.model.seeding import Expander, Seeder
from tweetsent_core.packs.folder import SHIPPED, lineage, load_tables, pack_folder, shipped_file
from tweetsent_core.packs.own_words import read_own_words, scored_terms, with_own_words
from tweetsent_core.params import build_fields, describe
from tweetsent_core.public import public
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Count, Positive, Seed, Share, strategies_in, with_files
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.scoring import Scorer
from tweetsent_core.text.tokens import Normalizer, Tokenizer
from tweetsent_core.views import Passage, Shown

FORMAT_VERSION = 1
T = TypeVar("T")


@dataclass(kw_only=True, repr=False)
class Recipe(Shown):
    """Hold every step of a method as an unfitted strategy, for one language. `load_recipe` gives one.

    Attributes:
        format: The version of the recipe format.
        description: What the recipe does, in a line.
        lang: The code of its pack.
        random_seed: The seed for sampling and for seeders.
        word_files: Files of the user's own words.
        tokenize: The tokenizer.
        normalize: The normalizers, by name and in order.
        score: The rules that score words.
        classes: The labels to learn.
        codebook: What the classes mean, in plain words.
        trust: The seeders whose labels are final.
        seed: The seeder, which gives a pool its first labels.
        seed_share: The random share of the pool that the seeder sees.
        expand: The expander, which spreads the first labels.
        label_rest: Whether the trained model labels the posts that still have no label.
        most_posts: The size of the sample that the classifier learns from.
        label_weight: What a post that the user labelled weighs against another.
        pool_weight: The most that all the other posts weigh together.
        choose: The chooser of the posts to label.
        start_from: "shipped" or a linear model's file, to adapt or to blend.
        features: The features, by name.
        classify: The classifier. A recipe with none needs no training.
        blend: A pretrained classifier to blend the answers with.
        sections: The data under each further key of base.yaml, such as `monitor`.

    Example:
        >>> "words" in tweetsent.load_recipe("linear", "en").features
        True
    """

    format: int = FORMAT_VERSION
    description: str = ""
    lang: str
    random_seed: Seed = 0
    word_files: list[str] = field(default_factory=list)

    tokenize: Tokenizer
    normalize: dict[str, Normalizer]
    score: Scorer

    classes: list[str] = field(default_factory=lambda: list(LABELS))
    codebook: Codebook | None = None
    trust: dict[str, Seeder] = field(default_factory=dict)
    seed: Seeder | None = None
    seed_share: Share = 1.0
    expand: Expander | None = None
    label_rest: bool = False
    most_posts: Count = 200_000
    label_weight: Positive = 1.0
    pool_weight: Positive | None = None
    choose: Chooser = field(default_factory=lambda: registry().create(Chooser, "random"))

    start_from: str | None = None
    features: dict[str, Feature] = field(default_factory=dict)
    classify: Classifier | None = None
    blend: PretrainedClassifier | None = None

    sections: dict[str, Any] = field(default_factory=dict, init=False)

    def section(self, key: str, shape: type[T]) -> T | None:
        """Build one of `sections`, or return None if the recipe leaves it out.

        Args:
            key: The section's name.
            shape: The dataclass to check it against.
        """
        return None if self.sections[key] is None else build_fields(shape, self.sections[key], key)

    @cached_property
    def analyzer(self) -> Analyzer:
        """Build what cuts, normalises and scores posts as this recipe says."""
        tables = load_tables(pack_folder(self.lang), self.lang)
        if self.word_files:
            tables = with_own_words(tables, read_own_words(self.word_files))
        return Analyzer(Language(tables), self.tokenize, self.normalize, self.score)

    @property
    def label_set(self) -> LabelSet:
        """Return the labels that its models have a column for."""
        return LabelSet.of(self.classes, bool(self.codebook and self.codebook.several))

    @property
    def is_learned(self) -> Bools:
        """Tell whether each label of `label_set` is among the classes."""
        return np.isin(self.label_set, self.classes)

    def check_label_set(self) -> None:
        """Refuse a step that needs the sentiment labels, if the classes are others."""
        if self.label_set.is_sentiment:
            return
        only = f"only for {', '.join(LABELS)}; not for the classes {', '.join(self.classes)}"
        if self.classify is None:
            raise UsageError(f"classes: a recipe with no 'classify' step is {only}.")
        for key, step in vars(self).items():
            for unfit in (strategy for strategy in strategies_in(step) if strategy.sentiment_only):
                advice = "Choose another."
                if key in ("seed", "expand"):
                    words = ", ".join(f"{name}: [word, word]" for name in self.classes)
                    advice = (
                        "To start from a few words for each class, use --recipe seed-words --set "
                        f"'seed.words={{{words}}}'. To start from labelled posts, use --recipe meaning."
                    )
                raise UsageError(f"{key}: '{registry().name_of(unfit)}' is {only}. {advice}")

    @property
    def seeders(self) -> list[Seeder]:
        """List every seeder, those inside other seeders too."""
        return [each for each in strategies_in([self.trust, self.seed]) if isinstance(each, Seeder)]

    @property
    def columns_read(self) -> list[str]:
        """List the pool's columns that the seeders read."""
        return sorted({name for seeder in self.seeders for name in seeder.columns()})

    @property
    def uses_labels(self) -> bool:
        """Tell whether any seeder reads the user's own labels."""
        return any(seeder.reads_labels for seeder in self.seeders)

    @public
    def check_trainable(self) -> Classifier:
        """Return the classifier, or refuse a recipe that can't be trained as it is."""
        if len(set(self.classes)) < 2:
            raise UsageError("classes: a model needs at least two.")
        if self.classify is None:
            raise UsageError(
                "This recipe learns nothing: it has no 'classify' step. Use it with predict --model, "
                "or choose another recipe."
            )
        is_linear = isinstance(self.classify, LinearClassifier) and not self.classify.reads_batch
        if self.label_set.several and (self.start_from or not is_linear):
            raise UsageError(
                "A codebook with 'several' needs a linear classifier and no start_from. "
                "Use the recipe linear or meaning."
            )
        if self.blend:
            raise UsageError("blend: a model that is trained can't also be blended. Remove one of the two.")
        if not (self.features or self.classify.reads_batch or self.start_from):
            raise UsageError("features: the classifier needs at least one feature.")
        for strategy in strategies_in(vars(self)):
            strategy.check_ready(self.classes)
        return self.classify

    def resolved(self) -> dict[str, Any]:
        """Return every key with its value, so that it gives this recipe whatever the defaults become."""
        data: dict[str, Any] = describe(self)
        data["normalize"] = {"order": list(self.normalize), **data["normalize"]}
        sections: dict[str, Any] = data.pop("sections")
        return {"extends": None} | data | sections

    @public
    def to_yaml(self, folder: Path | None = None) -> str:
        """Return the resolved recipe as YAML.

        Args:
            folder: Where it is to be saved. Files are named as seen from there.
        """
        return as_yaml(self.resolved(), folder)

    def _headline(self) -> str:
        return f"for {self.lang}. {self.description}".strip()

    def _details(self) -> list[Passage]:
        return [Passage(self.to_yaml())]


def untrained_model(recipe: Recipe) -> Model:
    """The recipe's rules or starting model, blended as the recipe says."""
    base = starting_model(recipe) or Model(recipe.analyzer, _overruled(recipe))
    return BlendedModel(base, recipe.blend) if recipe.blend else base


def _overruled(recipe: Recipe) -> list[str]:
    return sorted(scored_terms(read_own_words(recipe.word_files), recipe.analyzer.language.writing))


def starting_model(recipe: Recipe) -> TrainedModel | None:
    """The weights of the model that the recipe starts from, reading posts as the recipe says."""
    if recipe.start_from is None:
        return None
    model = read_model(starting_file(recipe.start_from, recipe.lang))
    if model.lang not in lineage(recipe.lang):
        raise UsageError(f"start_from: that model is for '{model.lang}', not '{recipe.lang}'.")
    if model.label_set.several or not isinstance(model.classifier, LinearClassifier):
        raise UsageError("start_from: only a linear model that gives a post one class can be adapted.")
    known = model.classifier.classes_.tolist()
    if missing := [name for name in recipe.classes if name not in known]:
        raise UsageError(
            f"start_from: that model has no {missing[0]} class. Add --set 'classes=[{', '.join(known)}]'."
        )
    kept = np.isin(known, recipe.classes)
    classifier = model.classifier.unfitted()
    classifier.classes_ = model.classifier.classes_[kept]
    classifier.set_weights(model.classifier.coef_[kept], model.classifier.intercept_[kept])
    overruled = sorted({*_overruled(recipe), *inherited(model, recipe.lang).overruled})
    return TrainedModel(recipe.analyzer, model.features, classifier, model.about, overruled, recipe.label_set)


def starting_file(start_from: str, lang: str) -> Path:
    return shipped_file(lang) if start_from == SHIPPED else Path(start_from)


def with_absolute_files(data: Any, folder: Path) -> Any:
    """Files are relative to the recipe that holds them."""

    def absolute(key: str, name: str) -> str:
        if key == "start_from" and not name.endswith(".tweetsent"):
            return name
        return str((Path(name).expanduser() if name.startswith("~/") else folder / name).resolve())

    return with_files(data, absolute)


def as_yaml(data: dict[str, Any], folder: Path | None = None) -> str:
    """With paths that work from `folder`, and don't spell out the user's home folder."""
    import yaml

    shown = data if folder is None else with_files(data, lambda _, name: _seen_from(folder.resolve(), name))
    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _seen_from(start: Path, name: str) -> str:
    file, home = Path(name), Path.home().resolve()
    if not file.is_absolute():
        return name
    if file.is_relative_to(home) and not start.is_relative_to(home):
        return f"~/{file.relative_to(home).as_posix()}"
    # No relative path leads to another drive.
    return Path(os.path.relpath(file, start)).as_posix() if file.drive == start.drive else name
