"""The model that a recipe starts from, and the one that it is without any training."""

import numpy as np

from tweetsent_core.errors import UsageError
from tweetsent_core.model.blend import BlendedModel
from tweetsent_core.model.classifiers import LinearClassifier
from tweetsent_core.model.model import Model, TrainedModel, read_model
from tweetsent_core.packs.own_words import read_own_words, scored_terms
from tweetsent_core.recipe.files import starting_file
from tweetsent_core.recipe.steps import Recipe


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
    if model.lang != recipe.lang:
        raise UsageError(f"start_from: that model is for '{model.lang}', not '{recipe.lang}'.")
    if not isinstance(model.classifier, LinearClassifier):
        raise UsageError("start_from: only a model with one linear classifier can be adapted.")
    known = model.classifier.classes_.tolist()
    if missing := [name for name in recipe.classes if name not in known]:
        raise UsageError(
            f"start_from: that model has no {missing[0]} class. Add --set 'classes=[{', '.join(known)}]'."
        )
    kept = np.isin(known, recipe.classes)
    classifier = model.classifier.unfitted()
    classifier.classes_ = model.classifier.classes_[kept]
    classifier.set_weights(model.classifier.coef_[kept], model.classifier.intercept_[kept])
    overruled = sorted({*_overruled(recipe), *model.overruled})
    return TrainedModel(recipe.analyzer, model.features, classifier, model.about, overruled, recipe.label_set)
