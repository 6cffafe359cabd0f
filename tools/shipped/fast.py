"""Fits a language's fast model: a linear one, helped by the encoder's labels and word vectors."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tools.shipped.calibration import DevPanel
from tools.shipped.composed import composed
from tools.shipped.mistyped import mistyped
from tools.shipped.sources import Sources, fast_recipe
from tweetsent_core.arrays import Floats
from tweetsent_core.labels import LABELS, one_hot
from tweetsent_core.model.classifiers import LinearClassifier, balanced
from tweetsent_core.model.features import stack
from tweetsent_core.model.model import TrainedModel
from tweetsent_core.strategy import without_folders

# What one post of each source weighs.
WEIGHTS = {
    "en": {"en/semeval-all-train": 1.0, "en/dynasent1-train": 1.0, "en/goemotions-train": 0.3},
    "es": {"labels/es-without-emoji": 1.0},
    "id": {"labels/id-without-emoji": 1.0, "id/smsa-train": 1.0, "id/prdect-train": 0.3},
}
OWN_WEIGHTS = {"": 1.0, "-unsure": 1.0, "-close": 1.0, "-parts": 1.5, "-written": 2.0, "-customers": 3.0}
REVIEW_WEIGHT, NON_ANSWER_WEIGHT = 2.0, 10.0
COMPOSED_POSTS, COMPOSED_WEIGHT = 16_000, 0.5
# So many of the posts give half of their weight to a copy with typing slips.
MISTYPED_SHARE, LONGEST_MISTYPED = 0.5, 300
VECTOR_SIZE, NEGATED_SIZE, VECTOR_SCALE = 24, 8, 2.0


class Examples(NamedTuple):
    texts: list[str]
    soft_labels: Floats
    """Each post's class probabilities times its weight."""


def weights(lang: str) -> dict[str, float]:
    own = {f"labels/{lang}{kind}": weight for kind, weight in OWN_WEIGHTS.items()}
    return own | WEIGHTS[lang] | {f"reviews/{lang}": REVIEW_WEIGHT}


def is_model_labelled(name: str) -> bool:
    return name.startswith("labels/") and not name.endswith("-written")


def labelled(sources: Sources, lang: str, share: float = 1.0) -> tuple[Examples, Examples]:
    """The real posts, with a `share` of the model-labelled ones; and the composed posts."""
    examples, soft_labels = [], []
    for name, weight in weights(lang).items():
        found = [example for example in sources.examples(name) if not example.target]
        if is_model_labelled(name):
            found = found[: round(share * len(found))]  # they are in the order of their hashes
        examples += found
        soft_labels.append(weight * one_hot(np.array([LABELS.index(e.label) for e in found], int), LABELS))
    texts, probabilities = composed(fast_recipe(lang), examples, COMPOSED_POSTS)
    # The stand-in for a non-answer is neutral by definition, and few real posts have it.
    blanks = [
        term
        for term, role in fast_recipe(lang).analyzer.language.tables.non_answers.items()
        if role != "filler"
    ]
    neutral = one_hot(np.full(len(blanks), LABELS.index("neutral")), LABELS) * NON_ANSWER_WEIGHT
    real = Examples([example.text for example in examples], np.vstack(soft_labels))
    return real, Examples(texts + blanks, np.vstack([probabilities * COMPOSED_WEIGHT, neutral]))


def reduced(vectors: Floats) -> Floats:
    """Along the directions in which words differ most, the weightiest last."""
    vectors = np.nan_to_num(vectors - np.nanmean(vectors, axis=0))
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    scales = (variances[-VECTOR_SIZE:] * variances[-1]) ** -0.25
    found: Floats = vectors @ directions[:, -VECTOR_SIZE:] * scales * VECTOR_SCALE
    return found


def fit(
    lang: str,
    real: Sequence[Examples],
    made_up: Examples,
    panel: DevPanel,
    vectors: dict[str, Floats] | None = None,
) -> TrainedModel:
    """Each word in `vectors` gets a weight, also one that no labelled post holds.

    A model with none is a first draft, which is also spared the typing slips.
    """
    recipe = fast_recipe(lang)
    texts = [text for part in (*real, made_up) for text in part.texts]
    # Only real posts are balanced: extra weight on a rare class would bend what the composed ones teach.
    soft_labels = np.vstack(
        [balanced(np.vstack([part.soft_labels for part in real]), 1), made_up.soft_labels]
    )
    batch = recipe.analyzer(texts)
    features = {name: feature.unfitted().fit(batch) for name, feature in recipe.features.items()}
    if vectors:
        features["words"].fit(recipe.analyzer([*texts, *vectors, *vectors]))
    parts = [feature.transform(batch) for feature in features.values()]
    if vectors:
        is_short = np.array([len(text) <= LONGEST_MISTYPED for text in texts])
        rows = (is_short & (np.random.default_rng(0).random(len(texts)) < MISTYPED_SHARE)).nonzero()[0]
        copies = recipe.analyzer(mistyped([texts[row] for row in rows], recipe.analyzer.language))
        parts = [
            sparse.vstack([stack([part]), stack([feature.transform(copies)])], format="csr")
            for part, feature in zip(parts, features.values(), strict=True)
        ]
        soft_labels[rows] /= 2
        soft_labels = np.vstack([soft_labels, soft_labels[rows]])
    by_key = (
        _vectors_by_key(features["words"].learned(), vectors) if vectors else np.zeros((parts[0].shape[1], 0))
    )
    classifier = recipe.check_trainable().unfitted()
    assert isinstance(classifier, LinearClassifier)
    classifier.fit_soft_labels(stack([*parts, parts[0] @ by_key]), soft_labels, LABELS)
    # A post's vector is a sum over its words, so its weights fold into theirs and cost nothing to use.
    coef, of_vectors = np.hsplit(classifier.coef_, [classifier.coef_.shape[1] - by_key.shape[1]])
    coef[:, : len(by_key)] += of_vectors @ by_key.T
    classifier.set_weights(coef, classifier.intercept_)

    about = {
        "tweetsent": version("tweetsent"),
        "recipe": without_folders(recipe.resolved()),
        "posts": LABELS.counted(soft_labels.argmax(axis=1)),
    }
    raw = TrainedModel(recipe.analyzer, features, classifier, about).probabilities(
        recipe.analyzer(panel.texts)
    )
    scale, shifts = panel.calibration(np.log(raw))
    # Rounded, the weights pack into a file of half the size.
    classifier.set_weights((coef * scale).astype(np.float16), classifier.intercept_ * scale + shifts)
    return TrainedModel(recipe.analyzer, features, classifier, about)


def _vectors_by_key(words: dict[str, list[str]], vectors: dict[str, Floats]) -> Floats:
    """A row for each column of the `words` feature. Negated words have columns of their own."""
    is_negated, terms = np.divmod(words["keys_"], len(words["terms_"]))
    found = np.array([vectors.get(term, np.zeros(VECTOR_SIZE)) for term in words["terms_"]], np.float32)[
        terms
    ]
    return np.hstack([found * (is_negated == 0)[:, None], found[:, -NEGATED_SIZE:] * is_negated[:, None]])
