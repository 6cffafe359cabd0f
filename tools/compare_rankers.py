"""Compares ways of ranking spelling candidates, on a CSV file of misspellings (text) and words meant (label).

    python tools/compare_rankers.py es misspellings.csv

Only ranking is measured: a word counts if it has several candidates, the right one among them.
p is from a two-sided sign test against the kernel, on the words that only one of the two gets right.
"""

import argparse
import csv
from pathlib import Path

from scipy.stats import binomtest

from tweetsent_core import load_recipe
from tweetsent_plugins.spelling.corrector import SpellingCorrector
from tweetsent_plugins.spelling.signals import Signals, weighed
from tweetsent_plugins.spelling.thresholds import EditDistanceRanker, FrequencyRanker, KernelRanker

RANKERS = {
    "kernel": KernelRanker(),
    # So heavy that frequency only breaks ties.
    "kernel alone": KernelRanker(similarity_weight=1e6),
    "edit_distance": EditDistanceRanker(),
    "frequency": FrequencyRanker(),
}


def ranked_first(code: str, meant: dict[str, str]) -> dict[str, list[bool]]:
    analyzer = load_recipe("rules", code, {"normalize.spelling.method": "learned"}).analyzer
    step, language = analyzer.normalizers["spelling"], analyzer.language
    assert isinstance(step, SpellingCorrector)
    right: dict[str, list[bool]] = {name: [] for name in (*RANKERS, "learned")}
    for word, (_, candidates) in Signals(language, step.ranker, step.sounds).of_words(list(meant)).items():
        if len(candidates) > 1 and meant[word] in candidates:
            zipfs = {candidate: values["frequency"] for candidate, values in candidates.items()}
            scores = {name: ranker.scores(word, zipfs) for name, ranker in RANKERS.items()}
            scores["learned"] = {c: weighed(values, step.weights) for c, values in candidates.items()}
            for name, scored in scores.items():
                right[name].append(max(scored, key=scored.__getitem__) == meant[word])
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("code")
    parser.add_argument("file", type=Path)
    given = parser.parse_args()
    with given.file.open(encoding="utf-8-sig", newline="") as file:
        right = ranked_first(given.code, {row["text"]: row["label"] for row in csv.DictReader(file)})
    if not right["kernel"]:
        parser.error("no word has several candidates with the right one among them")
    print("ranker,words,ranked_first,p")
    for name, marks in right.items():
        wins = [own for own, kernel in zip(marks, right["kernel"], strict=True) if own != kernel]
        p = binomtest(sum(wins), len(wins)).pvalue if wins else 1
        print(f"{name},{len(marks)},{100 * sum(marks) / len(marks):.1f},{p:.3f}")


if __name__ == "__main__":
    main()
