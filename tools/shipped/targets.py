"""python -m tools.shipped.targets DATA fits the `weighed` targeter, and the encoder's blend with it."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import typer
from scipy import sparse
from scipy.optimize import minimize

from tools.shipped.sources import LANGUAGES, Example, Sources
from tweetsent_core.arrays import Floats, softmax
from tweetsent_core.labels import LABELS, one_hot
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.model.classifiers import balanced
from tweetsent_core.model.model import Model
from tweetsent_core.model.targets import NamingPost, naming_posts
from tweetsent_core.model_choice import shipped_model
from tweetsent_core.text.mentions import Target
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual import ENCODERS, HEADS, SHIPPED_ENCODER, Multilingual
from tweetsent_plugins.targeters.weighed import WEIGHTS, TargetFeatures, Weighed

# What one post of each source weighs.
SOURCE_WEIGHTS = {
    "targets/en-semeval-train": 0.5,
    "targets/en-mams-train": 0.5,
    "targets/en-news-train": 0.6,
    "labels/es-targets": 1.0,
    "labels/id-targets": 1.0,
    **{f"labels/{lang}-brands-targets": 2.0 for lang in LANGUAGES},
    **{f"addressed/{lang}": 0.5 for lang in LANGUAGES},
    **{f"labels/{lang}-written": 2.0 for lang in LANGUAGES},
}
DEV_SETS = ("en-mams-dev", "en-news-dev", "es-socialtv-dev", "es-headlines-dev", "id-reviews-dev")
MOST_OF_A_SOURCE, MOST_OF_A_DEV_SET = 12_000, 500
# A word's smaller value holds its weight closer to zero than those of the other features.
C, WORD_VALUE, FEWEST_USES = 1.0, 0.35, 4


def named(model: Model, examples: list[Example], most: int) -> tuple[list[NamingPost], Floats]:
    """Some of the posts that name their targets, and their labels, with every class weighing the same."""
    drawn = [example for example in examples if example.target]
    random.Random(0).shuffle(drawn)
    del drawn[most:]
    posts = naming_posts(model.analyzer.language, [e.text for e in drawn], [Target(e.target) for e in drawn])
    labels = np.array([LABELS.index(drawn[row].label) for row in posts])
    return list(posts.values()), balanced(one_hot(labels, LABELS), 1)


def fitted(sets: list[tuple[str, TargetFeatures, Floats]], with_words: bool) -> dict[str, Any]:
    """All languages share the weights of the groups of features."""
    uses, done = list[tuple[int, tuple[str, str]]](), 0
    mentions = np.concatenate([features.mentions for _, features, _ in sets])
    for lang, features, labels in sets:
        uses += [(done + post, (lang, key)) for post, key in features.near_words if with_words]
        done += len(labels)
    common = sorted(key for key, count in Counter(key for _, key in uses).items() if count >= FEWEST_USES)
    columns = {key: column for column, key in enumerate(common)}
    cells = np.array([(row, columns[key]) for row, key in uses if key in columns], int).reshape(-1, 2)
    words = sparse.csr_matrix((WORD_VALUE / mentions[cells[:, 0]], tuple(cells.T)), (done, len(common)))
    grouped = np.vstack([np.hstack(list(features.groups.values())) for _, features, _ in sets])
    classifier = MaximumEntropy(C, rounds=300).fit_soft_labels(
        sparse.hstack([grouped, words]), np.vstack([labels for *_, labels in sets]), LABELS
    )
    coef = classifier.coef_.T.astype(float)
    coef[0] += classifier.intercept_
    widths = {name: values.shape[1] for name, values in sets[0][1].groups.items()}
    *of_groups, of_words = np.split(coef, np.cumsum(list(widths.values())))
    by_language: dict[str, dict[str, list[float]]] = {}
    for (lang, key), values in zip(common, (of_words * WORD_VALUE).round(2).tolist(), strict=True):
        by_language.setdefault(lang, {})[key] = values
    rounded = (values.round(3).tolist() for values in of_groups)
    return {"figures": dict(zip(widths, rounded, strict=True)), "words": by_language}


def fit_weighed(sources: Sources, models: dict[str, Model]) -> None:
    trained, rules = [], []
    for name, weight in SOURCE_WEIGHTS.items():
        examples = sources.examples(name)
        model = models[examples[0].lang]
        posts, labels = named(model, examples, MOST_OF_A_SOURCE)
        trained.append((model.lang, TargetFeatures(model, posts), labels * weight))
        rules.append((model.lang, TargetFeatures(Model(model.analyzer), posts), labels * weight))
    weights = {"trained": fitted(trained, with_words=True), "rules": fitted(rules, with_words=False)}
    WEIGHTS.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")


def fit_blend(sources: Sources, models: dict[str, Model]) -> None:
    """Four numbers for all languages: the target head's temperature and biases, and what `weighed` weighs."""
    file = ENCODERS / SHIPPED_ENCODER / HEADS
    heads = json.loads(file.read_text())
    head, found = heads["target"], []
    for name in DEV_SETS:
        model = models[name[:2]]
        posts, labels = named(model, sources.examples(f"targets/{name}"), MOST_OF_A_DEV_SET)
        vectors = Multilingual().vectors(model.analyzer([post.marked() for post in posts]))
        scores = vectors @ np.array(head["coef"]).T + head["intercept"]
        found.append(np.stack([scores, Weighed().scores(model, posts), labels])[:, ~np.isnan(scores[:, 0])])
    scores, base, labels = np.concatenate(found, axis=1)

    def loss(point: Floats) -> float:
        probabilities = softmax(scores * point[0] + [point[1], 0, point[2]] + base * point[3])
        return float(-(labels * np.log(probabilities)).mean())

    scale, negative, positive, base_weight = minimize(loss, [1.0, 0, 0, 0.5]).x.round(3).tolist()
    head |= {"calibration": {ANY_LANGUAGE: [scale, [negative, 0.0, positive]]}, "base_weight": base_weight}
    file.write_text(json.dumps(heads))


def build_targets(sources: Sources) -> None:
    models: dict[str, Model] = {lang: shipped_model(lang) for lang in LANGUAGES}
    fit_weighed(sources, models)
    fit_blend(sources, models)


def main(data: Path) -> None:
    build_targets(Sources(data))


if __name__ == "__main__":
    typer.run(main)
