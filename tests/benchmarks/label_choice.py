"""How much each chooser's labels teach the default recipe. docs/bootstrap.md gives the method.

python tests/benchmarks/label_choice.py LANG LABELLED.csv [SEEDS]
"""

import sys
import time
from collections import defaultdict

import numpy as np

from tweetsent_core import load_recipe
from tweetsent_core.annotation.label_column import read_labelled
from tweetsent_core.arrays import draw
from tweetsent_core.labels import UNLABELLED, one_hot
from tweetsent_core.learning.bootstrapping import HOW_MANY
from tweetsent_core.learning.fitting import fit_model
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.model.seeding import Posts
from tweetsent_core.recipe import starting_model
from tweetsent_core.registry import registry

MOST_POSTS, BUDGETS = 3_000, (250, 400)


class Simulation:
    """bootstrap's steps in memory, on posts that are analysed and encoded once."""

    def __init__(self, lang, path):
        texts, labels = read_labelled([path])
        distinct = list(dict(zip(texts, labels.tolist(), strict=True)).items())
        texts, labels = zip(*(distinct[row] for row in draw(len(distinct), MOST_POSTS, 0)), strict=True)
        self.recipe = load_recipe("default", lang)
        self.start, self.posts, self.gold = (
            starting_model(self.recipe),
            self.recipe.analyzer(texts),
            np.array(labels),
        )
        vectors = dict(zip(texts, self.recipe.seed.encoder.vectors(self.posts), strict=True))
        self.recipe.seed.encoder.vectors = lambda batch: np.array([vectors[text] for text in batch.texts])

    def split(self, seed):
        self.test, self.pool = np.split(
            np.random.default_rng(seed).permutation(len(self.gold)), [len(self.gold) // 3]
        )
        self.seed, self.batch, self.tested = seed, self.posts.select(self.pool), self.posts.select(self.test)

    def model(self, labelled):
        known = np.isin(np.arange(len(self.pool)), labelled)
        labels = np.where(known, self.gold[self.pool], UNLABELLED)
        posts = Posts(self.batch, [""] * len(labels), labels, self.start)
        seeds = np.where(known[:, None], one_hot(labels), self.recipe.seed.fit(posts, self.seed).vote(posts))
        weights = np.where(known, self.recipe.label_weight, 1.0)
        return fit_model(self.recipe, self.batch, seeds * weights[:, None], self.start)

    def ask(self, chooser, model, labelled):
        rows = np.setdiff1d(np.arange(len(self.pool)), labelled)
        posts = self.batch.select(rows)
        return [*labelled, *rows[chooser.choose(posts, model.probabilities(posts), HOW_MANY, self.seed)]]

    def accuracy(self, model):
        return 100 * np.mean(model.probabilities(self.tested).argmax(axis=1) == self.gold[self.test])


def main(lang, path, seeds=5):
    run, scores = Simulation(lang, path), defaultdict(list)
    for seed in range(int(seeds)):
        run.split(seed)
        unaided = run.model([])
        scores["none", 0].append(run.accuracy(unaided))
        for name in registry().names(Chooser.kind):
            chooser = registry().create(Chooser, name)
            first = run.ask(chooser, unaided, [])
            asked = run.ask(chooser, run.model(first), first)
            for budget in BUDGETS:
                scores[name, budget].append(run.accuracy(run.model(asked[:budget])))
        print(
            f"Seed {seed}, {time.process_time():.0f} CPU s:",
            *(f"{s[-1]:.1f}" for s in scores.values()),
            flush=True,
        )
    print("| Chooser | Labels | Accuracy | Over random, ± standard error |\n|---|--:|--:|--:|")
    for (name, budget), found in scores.items():
        gaps = np.subtract(found, scores["random", budget or BUDGETS[0]])
        error = gaps.std(ddof=1) / len(gaps) ** 0.5
        print(f"| {name} | {budget} | {np.mean(found):.2f} | {gaps.mean():+.2f} ± {error:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
