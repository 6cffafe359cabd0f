"""Rebuilds a pack's shipped model: python tools/build_model.py LANG DATA_FOLDER

docs/model-card.md says what DATA_FOLDER must hold and what each model may learn from.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

from tweetsent_core.arrays import Floats
from tweetsent_core.cli.terminal import notices_and_progress
from tweetsent_core.labels import LABELS, NEUTRAL, one_hot
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.learning.labelled import read_labelled
from tweetsent_core.model.classifiers import balanced
from tweetsent_core.model.model import Model, TrainedModel
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, pack_folder, rows
from tweetsent_core.packs.posts import read_all
from tweetsent_core.recipe import Recipe, load_recipe
from tweetsent_plugins.classifiers.encoder import EncoderClassifier

EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u2300-\u23ff\ufe0f\u200d]")
ENGLISH_LABELS = "en/semeval-all-train"


@dataclass
class Plan:
    """The files that a model may learn from, and what one post of each sort weighs."""

    labelled: dict[str, float]
    pools: list[str]
    taught_posts: int
    taught_weight: float
    composed_posts: int = 22_000
    composed_weight: float = 0.3
    settings: dict[str, Any] = field(default_factory=dict)


# These steps take a third of a cold run's time, and with letter n-grams a model hardly needs them.
QUICK_ENGLISH = {f"normalize.{step}": False for step in ("vowels", "rewrites", "affixes")} | {
    "normalize.stretch.known": 0
}
PLANS = {
    "en": Plan({ENGLISH_LABELS: 1.0}, ["en/pool"], 25_000, 0.5, settings=QUICK_ENGLISH | {"classify.c": 0.6}),
    "es": Plan({}, ["es/pool"], 12_000, 0.4),
    "id": Plan({"id/smsa-train": 1.0}, ["id/pool", "id/idsa-train", "id/indolem-train"], 12_000, 0.4),
}


class Examples(NamedTuple):
    texts: list[str]
    targets: Floats


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def model_labelled(lang: str, pool: list[str]) -> Examples:
    """The pool posts that resources/labels lists by hash. They were judged without their emoji."""
    labels = {
        key: LABELS.index(label)
        for _, (key, label) in rows(RESOURCES / "labels" / f"{lang}-without-emoji.tsv")
    }
    found = {key: text for text in pool if (key := key_of(text)) in labels}
    if len(found) < len(labels):
        raise SystemExit(f"The pool lacks {len(labels) - len(found)} of the model-labelled posts.")
    classes = np.array([labels[key] for key in found], int)
    return Examples([EMOJI.sub(" ", text) for text in found.values()], one_hot(classes))


def taught(data: Path, pool: list[str], count: int) -> Examples:
    """Pool posts with soft labels from the `encoder` recipe, fine-tuned on the English labels."""
    texts, labels = read_labelled([data / f"{ENGLISH_LABELS}.csv"])
    teacher = EncoderClassifier(epochs=1).fit_targets(texts, one_hot(labels), LABELS)
    chosen = [EMOJI.sub(" ", pool[row]) for row in np.random.default_rng(0).permutation(len(pool))[:count]]
    return Examples(chosen, teacher.probabilities(chosen))


def composed(recipe: Recipe, known: list[Examples], count: int) -> Examples:
    """Short neutral posts with a lexicon term, a negated one, a contrast or an emoji put in, labelled by
    the rules. Real labels hold too few of these for a model to keep what the rules get right."""
    rules, tables, random = Model(recipe.analyzer), recipe.analyzer.language.tables, np.random.default_rng(0)
    neutral = [
        t for texts, targets in known for t, y in zip(texts, targets, strict=True) if y.argmax() == NEUTRAL
    ]
    scored = recipe.analyzer(neutral).scored
    plain = [neutral[row] for row in (scored.sum(np.abs(scored.values)) == 0).nonzero()[0]]
    lexicon, zipf = recipe.analyzer.language.lexicon, recipe.analyzer.language.dictionary.zipf

    def picks(terms: list[str], power: float) -> Iterator[str]:
        """Commoner terms come up more often."""
        odds = 10 ** (power * np.array([min(map(zipf, term.split())) - term.count(" ") for term in terms]))
        yield from random.choice(terms, 3 * count, p=odds / odds.sum()).tolist()

    symbols = tables.emoji.keys() | tables.emoticons.keys()
    clear = (np.abs(lexicon.score) >= 1) | (lexicon.when_negated <= -1)
    terms = [lexicon.terms[entry] for entry in clear.nonzero()[0]]
    word, symbol = (
        picks([t for t in terms if t not in symbols], 0.4),
        picks([t for t in terms if t in symbols], 0),
    )
    bad_word = picks([t for t in terms if t not in symbols and lexicon.score[lexicon.index[t]] < 0], 0.6)
    negator, contrast = picks(list(tables.negators), 1), picks(list(tables.contrasts), 1)
    any_negator = picks(list(tables.negators), 0.5)

    phrases = (term for term in lexicon.index if " " in term and term not in tables.negators)
    with_negator = picks(
        [term for term in phrases if not tables.negators.keys().isdisjoint(term.split())], 0.4
    )

    def filler() -> str:
        words = plain[random.integers(len(plain))].split()
        return " ".join(words[random.integers(len(words)) :][: random.integers(5)])

    shapes = [
        lambda: f"{filler()} {next(word)} {filler()}",
        lambda: f"{filler()} {next(negator)} {next(word)} {filler()}",
        lambda: f"{filler()} {next(any_negator)} {next(bad_word)} {filler()}",
        lambda: f"{next(negator)} {next(word)} {filler()} {next(negator)} {next(word)}",
        lambda: f"{filler()} {next(word)} {next(contrast)} {filler()} {next(word)}",
        lambda: f"{filler()} {filler()} {next(symbol)}",
        lambda: f"{filler()} {filler()} {filler()}",
        lambda: f"{filler()} {filler()}",
        lambda: f"{filler()} {next(with_negator)}",
        lambda: f"{filler()} {random.integers(10**6)}",
    ]
    posts = (shapes[number % len(shapes)]() + random.choice(["", "."]) for number in range(count))
    texts = [text for text in posts if text.strip()]
    sharpened = rules.predict(texts).probabilities ** 4
    return Examples(texts, sharpened / sharpened.sum(axis=1, keepdims=True))


def build(lang: str, data: Path, plan: Plan, recipe: Recipe) -> TrainedModel:
    pool = sorted({text for name in plan.pools for text in read_all([data / f"{name}.csv"]).texts})
    parts = [(model_labelled(lang, pool), 1.0)]
    for name, weight in plan.labelled.items():
        texts, labels = read_labelled([data / f"{name}.csv"])
        parts.append((Examples(texts, one_hot(labels)), weight))
    made_up = composed(recipe, [examples for examples, _ in parts], plan.composed_posts)
    if plan.taught_posts:
        parts.append((taught(data, pool, plan.taught_posts), plan.taught_weight))
    texts = [text for examples, _ in parts for text in examples.texts]
    # Only real posts are balanced: extra weight on a rare class would bend what the composed ones teach.
    targets = balanced(np.vstack([examples.targets * weight for examples, weight in parts]), 1)
    batch = recipe.analyzer(texts + made_up.texts)
    return fit_model(recipe, batch, np.vstack([targets, made_up.targets * plan.composed_weight]))


def main(lang: str, data: Path) -> None:
    with notices_and_progress(quiet=False):
        recipe = load_recipe(Path(__file__).with_name("shipped.yaml"), lang, PLANS[lang].settings)
        model = build(lang, data, PLANS[lang], recipe)
        model.save(pack_folder(lang) / SHIPPED_MODEL)


if __name__ == "__main__":
    typer.run(main)
