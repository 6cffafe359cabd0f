"""Recipes, normalisers, features and classifiers as scikit-learn estimators that start from raw texts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tweetsent_core import load_recipe, normalize, train
from tweetsent_core.arrays import Floats, Matrix
from tweetsent_core.errors import UsageError
from tweetsent_core.inputs import as_texts
from tweetsent_core.labels import classes_in_lists
from tweetsent_core.language import AUTO
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature, feature_matrix
from tweetsent_core.params import build, build_fields, describe
from tweetsent_core.public import public
from tweetsent_core.recipe import Overrides, RecipeSource, override_pairs
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.detection import main_language
from tweetsent_core.text.intake import post_texts

FeatureChoice = str | Feature | Sequence[str | Feature] | Mapping[str, Any] | None

ONE_CLASS = "RecipeClassifier gives a post one class. For several, use tweetsent.train with a codebook."


class _FromTexts(BaseEstimator):  # type: ignore[misc]
    def _check_reusable(self) -> None:
        if any(isinstance(given, Iterator) for given in (self.overrides, self.word_files)):
            raise UsageError("Give overrides and word_files as lists: a generator lasts for one fit only.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


@dataclass(eq=False, repr=False)
class NormalizeTransformer(TransformerMixin, _FromTexts):  # type: ignore[misc]
    """Turn posts into normalised posts: a recipe's tokens with a space between them.

    Args:
        lang: A pack's code, or "auto" to detect each post's language.
        recipe: A recipe's name, a YAML file or a dict.
        overrides: Changes to the recipe, as a dict or as a list of `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> tweetsent_core.sklearn.NormalizeTransformer("en").transform(["sooo goood"])
        ['so good']
    """

    lang: str = AUTO
    recipe: RecipeSource = "rules"
    overrides: Overrides = ()
    word_files: Sequence[str | Path] = ()

    def fit(self, X: Iterable[object], y: object = None) -> Self:
        """Check the settings. There is nothing to learn.

        Args:
            X: The posts.
            y: Not used.
        """
        self.transform([])
        return self

    @public
    def transform(self, X: Iterable[object]) -> list[str]:
        """Normalise posts.

        Args:
            X: The posts.
        """
        self._check_reusable()
        return normalize(X, self.lang, self.recipe, self.overrides, self.word_files)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@dataclass(eq=False, repr=False)
class FeatureTransformer(TransformerMixin, _FromTexts):  # type: ignore[misc]
    """Turn raw posts into a sparse matrix. The recipe says how they are tokenised and normalised.

    Args:
        features: A feature's name or an instance, a list of those, or a dict like a recipe's `features`.
            None takes the recipe's own.
        lang: A pack's code, or "auto" for the commonest language in the training posts.
        recipe: A recipe's name, a YAML file or a dict.
        overrides: Changes to the recipe, as a dict or as a list of `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> tweetsent_core.sklearn.FeatureTransformer("words", "en").fit_transform(posts).shape[0]
        420
    """

    features: FeatureChoice = None
    lang: str = AUTO
    recipe: RecipeSource = "linear"
    overrides: Overrides = ()
    word_files: Sequence[str | Path] = ()

    @public
    def fit(self, X: Iterable[object], y: object = None) -> Self:
        """Learn the features' vocabularies.

        Args:
            X: The posts.
            y: Not used.
        """
        self._fit(X)
        return self

    @public
    def fit_transform(self, X: Iterable[object], y: object = None) -> Matrix:
        """Learn the features' vocabularies, and return the posts' matrix.

        Args:
            X: The posts.
            y: Not used.
        """
        batch = self._fit(X)
        return feature_matrix(self.features_.values(), batch)

    def transform(self, X: Iterable[object]) -> Matrix:
        """Return a sparse matrix with a row for each post.

        Args:
            X: The posts.
        """
        check_is_fitted(self)
        return feature_matrix(self.features_.values(), self.analyzer_(post_texts(X)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """Name the matrix's columns.

        Args:
            input_features: Not used.
        """
        check_is_fitted(self)
        names = [f"{key}: {name}" for key, feature in self.features_.items() for name in feature.names()]
        return np.array(names, object)

    def _fit(self, X: Iterable[object]) -> Batch:
        posts = post_texts(X)
        if not posts:
            raise UsageError("There are no posts to fit the features to.")
        lang = main_language(posts) if self.lang == AUTO else self.lang
        self._check_reusable()
        recipe = load_recipe(self.recipe, lang, self.overrides, self.word_files)
        chosen = recipe.features if self.features is None else _chosen(self.features)
        if not chosen:
            raise UsageError("There are no features. Name some, or choose a recipe that has them.")
        batch = recipe.analyzer(posts)
        self.features_ = {key: feature.fit(batch) for key, feature in chosen.items()}
        self.lang_, self.analyzer_ = lang, recipe.analyzer
        return batch


@dataclass(eq=False, repr=False)
class RecipeClassifier(ClassifierMixin, _FromTexts):  # type: ignore[misc]
    """Learn labels from raw posts, as `train` does. The classes are whatever `y` holds.

    After `fit`, `model_` is the tweetsent model, which can be saved and can explain.

    Args:
        lang: A pack's code, or "auto" for the commonest language in the training posts.
        recipe: A recipe's name, a YAML file or a dict.
        overrides: Changes to the recipe, as a dict or as a list of `key=value` strings.
        word_files: Files of your own words.

    Example:
        >>> classifier = tweetsent_core.sklearn.RecipeClassifier("en", "linear").fit(posts, labels)
        >>> classifier.predict(["I love it"]).tolist()
        ['positive']
    """

    lang: str = AUTO
    recipe: RecipeSource | None = None
    overrides: Overrides = ()
    word_files: Sequence[str | Path] = ()

    @public
    def fit(self, X: Iterable[object], y: Iterable[object]) -> Self:
        """Train a model.

        Args:
            X: The posts.
            y: A label for each post.
        """
        labels = list(y)
        if not all(as_texts(labels)):
            raise UsageError("Every post needs a label. For unlabelled posts, use tweetsent.train.")
        if classes_in_lists(set(as_texts(labels))):
            raise UsageError(ONE_CLASS)
        self._check_reusable()
        self.classes_, numbers = np.unique(np.array(labels), return_inverse=True)
        names = list(map(str, self.classes_))
        changes = [*override_pairs(self.overrides), ("classes", names)]
        named = [names[number] for number in numbers]
        self.model_ = train(X, named, self.lang, self.recipe, overrides=changes, word_files=self.word_files)
        if self.model_.label_set.several:
            raise UsageError(ONE_CLASS)
        return self

    @public
    def predict_proba(self, X: Iterable[object]) -> Floats:
        """Return a probability for each of `classes_`. They are equal for a post with no answer.

        Args:
            X: The posts.
        """
        check_is_fitted(self)
        columns = [self.model_.label_set.index(str(label)) for label in self.classes_]
        return np.nan_to_num(self.model_.predict(X).probabilities[:, columns], nan=1 / len(columns))

    def predict(self, X: Iterable[object]) -> NDArray[Any]:
        """Return each post's likeliest class.

        Args:
            X: The posts.
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


def make_feature(name: str, /, **params: Any) -> Feature:
    """Make a feature plugin.

    Args:
        name: Its name, as `plugins("feature")` lists it.
        params: Its parameters, which are checked as a recipe's are.

    Example:
        >>> tweetsent_core.sklearn.make_feature("word_ngrams", longest=2).longest
        2
    """
    feature: Feature = build(Feature, {"name": name} | params, name)
    return feature


def make_classifier(name: str, /, **params: Any) -> Classifier:
    """Make a classifier plugin, which is a scikit-learn estimator as it is.

    Args:
        name: Its name, as `plugins("classifier")` lists it.
        params: Its parameters, which are checked as a recipe's are.

    Example:
        >>> tweetsent_core.sklearn.make_classifier("svm", c=0.5).c
        0.5
    """
    classifier: Classifier = build(Classifier, {"name": name} | params, name)
    return classifier


def _chosen(choice: FeatureChoice) -> dict[str, Feature]:
    if isinstance(choice, Mapping):
        pairs = list(choice.items())
    else:
        items = choice if isinstance(choice, list | tuple) else [choice]
        if not all(isinstance(item, str | Feature) for item in items):
            raise UsageError(f"features: must be names or Feature instances, not {choice!r}.")
        pairs = [(item, True) if isinstance(item, str) else (type(item).__name__, item) for item in items]
    chosen: dict[str, Feature] = {}
    for key, value in pairs:
        if value is not False:
            unique = f"{key} {len(chosen) + 1}" if key in chosen else key
            if isinstance(value, Feature):
                chosen[unique] = _checked_copy(value)
            else:
                chosen[unique] = build(dict[str, Feature], {key: value}, "features")[key]
    return chosen


def _checked_copy(feature: Feature) -> Feature:
    """A grid search sets parameters unchecked, often as numpy numbers."""
    params = {
        name: value.item() if isinstance(value, np.generic) else describe(value)
        for name, value in feature.get_params(deep=False).items()
    }
    return build_fields(type(feature), params, type(feature).__name__)
