"""Learns the weights of the `spelling` step, and prints them for a pack's pack.yaml.

    python -m tools.learn_spelling --pack en posts.csv en-train.norm [--pack es ...]

After each pack's code come its files. A table of unlabelled posts is needed: slips are typed into its
common words, and its own uncommon words are the examples of what to keep. A .norm file (raw<TAB>normal)
is optional and gives real examples of both. Several packs give one set of weights for all.
Nothing is kept of the posts but the weights. Five-fold cross-validation is printed for each confidence.
"""

import argparse
import csv
import random
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from tools.typist import Typist
from tweetsent_core import load_recipe
from tweetsent_core.arrays import Floats
from tweetsent_plugins.spelling.corrector import DEFAULT_WEIGHTS, SpellingCorrector
from tweetsent_plugins.spelling.signals import MOST_CANDIDATES, Signals

NAMES = list(DEFAULT_WEIGHTS)
MOST_POSTS, SLIPS, FOLDS = 20_000, 5_000, 5
# A real example counts this many times.
REAL_WEIGHT = 4.0
CONFIDENCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Example(NamedTuple):
    """Row 0 of `values` is for keeping the word. `right` is the row to choose, or -1 if none is right."""

    source: str
    word: str
    values: Floats
    right: int


def examples(code: str, files: list[Path]) -> Iterator[Example]:
    analyzer = load_recipe("rules", code, {"normalize.spelling.method": "learned"}).analyzer
    step = analyzer.normalizers["spelling"]
    assert isinstance(step, SpellingCorrector)
    signals = Signals(analyzer.language, step.ranker, step.sounds)
    before = replace(analyzer, normalizers={n: s for n, s in analyzer.normalizers.items() if s is not step})

    def measured(source: str, posts: list[str], meant: list[Mapping[str, str]] | None) -> Iterator[Example]:
        """`meant` gives each post's labelled words. Without it, each distinct word is one to keep."""
        batch = before(posts)
        at = signals.doubtful(batch)
        words = [batch.vocabulary.words[number].text for number in batch.ids[at]]
        choices, around = signals.of_words(list(dict.fromkeys(words))), signals.of_neighbours(batch, at)
        for place, (word, post) in enumerate(zip(words, batch.post_at(at), strict=True)):
            if word not in choices or (meant and word not in meant[post]):
                continue
            keep, candidates = choices[word] if meant else choices.pop(word)
            rows = [keep | {name: values[place] for name, values in around.items()}, *candidates.values()]
            values = np.full((MOST_CANDIDATES + 1, len(NAMES)), np.nan)
            values[: len(rows)] = [[row.get(name, 0) for name in NAMES] for row in rows]
            options, right = [word, *candidates], meant[post][word] if meant else word
            yield Example(source, word, values, options.index(right) if right in options else -1)

    chance, posts = random.Random(0), []
    for file in files:
        text = file.read_text(encoding="utf-8-sig")
        if file.suffix == ".norm":
            lines = [[line.split("\t") for line in post.splitlines()] for post in text.lower().split("\n\n")]
            pairs = [[(cells[0], cells[-1]) for cells in post] for post in lines]
            yield from measured(
                "real", [" ".join(raw for raw, _ in p) for p in pairs], list(map(dict, pairs))
            )
        else:
            posts += [row["text"] for row in csv.DictReader(text.splitlines(keepends=True))]
    posts = chance.sample(posts, min(len(posts), MOST_POSTS))
    yield from measured("unlabelled", posts, None)
    typist = Typist(analyzer.language, step.sounds, chance)
    slipped = [typist.mistype_post(post) for post in posts[:SLIPS]]
    yield from measured("slips", [post for post, _ in slipped], [meant for _, meant in slipped])


def scores(values: Floats, weights: Floats) -> Floats:
    return np.nan_to_num(values @ weights, nan=-np.inf)


def fit(known: list[Example]) -> Floats:
    """Some unlabelled words are typos, so a second round leaves out those that the first would correct."""
    values = np.array([example.values for example in known])
    filled, source = np.nan_to_num(values), np.array([example.source for example in known])
    # Where no candidate is right, keeping the word does least harm.
    right = np.eye(values.shape[1])[[max(example.right, 0) for example in known]]
    counts, weights = np.where(source == "real", REAL_WEIGHT, 1.0), np.zeros(len(NAMES))

    def loss(weights: Floats) -> tuple[float, Floats]:
        scored = scores(values, weights)
        lost = logsumexp(scored, axis=1) - scored[right > 0]
        slope = np.tensordot(counts[:, None] * (softmax(scored, axis=1) - right), filled, 2)
        return counts @ lost + weights @ weights, slope + 2 * weights

    for _ in range(2):
        weights = minimize(loss, weights, jac=True, method="L-BFGS-B", tol=1e-6).x
        counts[(source == "unlabelled") & (softmax(scores(values, weights), axis=1)[:, 0] < 0.4)] = 0
    return weights


def cross_validate(known: list[Example]) -> None:
    """A word is in one fold only."""
    folds = [zlib.crc32(example.word.encode()) % FOLDS for example in known]
    learned = [fit([e for e, f in zip(known, folds, strict=True) if f != fold]) for fold in range(FOLDS)]
    chances = [softmax(scores(e.values, learned[f]))[1:] for e, f in zip(known, folds, strict=True)]
    sizes = Counter(example.source for example in known)
    for confidence in CONFIDENCES:
        changes = Counter(
            (example.source, example.right == chance.argmax() + 1)
            for example, chance in zip(known, chances, strict=True)
            if chance.max() > confidence
        )
        counted = (
            f"{s}: {changes[s, True]} right, {changes[s, False]} not, of {n}" for s, n in sizes.items()
        )
        print(f"# confidence {confidence}; {'; '.join(counted)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pack", nargs="+", action="append", required=True, metavar="CODE FILE")
    known = [e for code, *files in parser.parse_args().pack for e in examples(code, list(map(Path, files)))]
    cross_validate(known)
    weights = dict(zip(NAMES, fit(known).round(2).tolist(), strict=True))
    print(yaml.safe_dump({"weights": weights}, default_flow_style=None, sort_keys=False, width=90), end="")


if __name__ == "__main__":
    main()
