"""How much better seeds teach the lexicon-em recipe. docs/bootstrap.md gives the method.

python tests/benchmarks/seed_quality.py LANG LABELLED.csv… [key=value…]
"""

import sys

import numpy as np

import tweetsent
from tweetsent_core.annotation.label_column import read_labelled
from tweetsent_core.labels import LABELS

MOST_POOLED, MOST_TESTED, SEEDED_SHARE, NOISE, SPLITS = 6_000, 1_500, 1 / 3, 0.25, 2


def macro_f1(model, texts, gold):
    said = model.predict(texts).classes
    return 200 * np.mean(
        [sum((said == c) & (gold == c)) / (sum(said == c) + sum(gold == c)) for c in range(3)]
    )


def scores(lang, texts, labels, overrides, seed):
    random = np.random.default_rng(seed)
    test, pool = np.split(random.permutation(len(texts)), [min(MOST_TESTED, len(texts) // 3)])
    pool = pool[:MOST_POOLED]
    gold, is_seeded = labels[pool], random.random(len(pool)) < SEEDED_SHARE
    wrong = (gold + random.integers(1, 3, len(pool))) % 3

    def taught(classes=None):
        seeder = [] if classes is None else [("seed", {"name": "column", "column": "seed"})]
        columns = None if classes is None else {"seed": LABELS.named(np.where(is_seeded, classes, -1))}
        changes = [*overrides, *seeder]
        return tweetsent.bootstrap(
            texts[pool], lang, "lexicon-em", columns=columns, overrides=changes, jobs=1
        ).model

    models = {
        "rules": tweetsent.Predictor(lang, "rules").model_for(lang),
        "random": taught(random.integers(3, size=len(pool))),
        "rules' seeds": taught(),
        "noisy gold": taught(np.where(random.random(len(pool)) < NOISE, wrong, gold)),
        "gold": taught(gold),
    }
    return {name: macro_f1(model, texts[test], labels[test]) for name, model in models.items()}


def main(lang, *arguments):
    overrides = [each for each in arguments if "=" in each]
    for path in (each for each in arguments if "=" not in each):
        texts, labels = read_labelled([path])
        texts, first = np.unique(np.array(texts, object), return_index=True)
        runs = [scores(lang, texts, labels[first], overrides, seed) for seed in range(SPLITS)]
        print(path, *(f"{name} {np.mean([run[name] for run in runs]):.1f}" for name in runs[0]), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
