"""Learned trust against the plain vote, in `combine`. docs/bootstrap.md gives the method.

python tests/benchmarks/seeder_trust.py LANG OTHER.csv LABELLED.csv…
"""

import sys

import numpy as np

import tweetsent
from tweetsent_core.annotation.label_column import read_labelled
from tweetsent_core.labels import LABELS
from tweetsent_core.model.seeding import Posts, Seeder
from tweetsent_core.params import build

MOST_POSTS = 3_000
WORD_LISTS = ["rules", "lexicon", "emoticons"]
PANELS = {"five": ["shipped", "other"], "five and a random one": ["shipped", "other", "random"]}


def sample(path):
    texts, labels = read_labelled([path])
    rows = np.random.default_rng(0).permutation(len(texts))[:MOST_POSTS]
    return [texts[row] for row in rows], labels[rows]


def main(lang, other_path, *paths):
    texts, labels = sample(other_path)
    words_alone = {"features": {"letters": {}}, "classify": "maxent"}
    other = tweetsent.train(texts, LABELS.named(labels), lang, words_alone)
    for path in paths:
        texts, gold = sample(path)
        columns = {
            "shipped": tweetsent.Predictor(lang).predict(texts).labels,
            "other": other.predict(texts).labels,
            "random": np.random.default_rng(1).choice(LABELS, len(texts)).tolist(),
        }
        batch = tweetsent.load_recipe("rules", lang).analyzer(texts)
        posts = Posts(batch, [""] * len(texts), np.full(len(texts), -1), columns=columns)
        by_rules = tweetsent.Predictor(lang, "rules").predict(texts).classes
        for title, names in PANELS.items():
            seeders, found = [*WORD_LISTS, *({"name": "column", "column": name} for name in names)], []
            for conflict in ("mean", "learned"):
                seeder = build(Seeder, {"name": "combine", "seeders": seeders, "conflict": conflict}, "seed")
                votes = seeder.fit(posts, 0).vote(posts)
                # A tie or an abstention goes to the rules, much as the expander would have it.
                is_settled = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
                right = np.where(is_settled, votes.argmax(axis=1), by_rules) == gold
                found.append(f"{conflict} {right.mean():.1%}")
            trust = [None if each.value is None else round(each.value, 2) for each in seeder.trust()]
            own = [each.checked_vote(posts) for each in seeder.members()]
            true = [
                round(1.5 * np.mean((v.argmax(axis=1) == gold)[v.any(axis=1)]).item() - 0.5, 2) for v in own
            ]
            print(path, title, *found, f"trust {trust}", f"by people's labels {true}", sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
