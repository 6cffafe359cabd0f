"""Prints the seconds and CPU seconds of one command's Python call: calls.py COMMAND POSTS.csv LANG

The posts are in memory before the clock starts. Imports and loading the model are timed.
"""

import os
import sys
import time
from pathlib import Path

from inputs import read

import tweetsent_core as ts

CALLS = {
    "predict": lambda texts, labels, lang: ts.predict(texts, lang).labels,
    "normalize": lambda texts, labels, lang: ts.normalize(texts, lang),
    "explain": lambda texts, labels, lang: list(map(ts.Predictor(lang).explain, texts)),
    "evaluate": lambda texts, labels, lang: ts.evaluate(ts.predict(texts, lang), labels),
    "train": lambda texts, labels, lang: ts.train(texts, labels, lang),
    "bootstrap": lambda texts, labels, lang: ts.bootstrap(texts, lang),
    "monitor": lambda texts, labels, lang: ts.monitor(texts, lang),
    "shares": lambda texts, labels, lang: ts.estimate_shares(texts, lang),
}


def main(command, source, lang):
    texts, labels = [], []
    for row in read(Path(source)):
        texts.append(row["text"])
        labels.append(row.get("label"))
    start, used = time.perf_counter(), sum(os.times()[:4])
    CALLS[command](texts, labels, lang)
    print(time.perf_counter() - start, sum(os.times()[:4]) - used)


if __name__ == "__main__":
    main(*sys.argv[1:])
