"""Reads the word clusters, lexicons and pools of posts that users own. Only fitting opens them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tweetsent.plugin import (
    UNDECODED,
    Batch,
    InputError,
    ReadOptions,
    Source,
    input_errors,
    log,
    without_private,
)

MPQA_CLUE = re.compile(r"type=.*\bword1=(\S+).*\bpriorpolarity=(\S+).*")
SIGNS = {"positive": 1.0, "negative": -1.0, "weakneg": -1.0, "strongneg": -1.0, "strongpos": 1.0}


def pool_or(training: Batch, pool_files: Sequence[str]) -> Batch:
    """The posts to learn words from: those in `pool_files` or, with no files, the training posts."""
    if not pool_files:
        return without_private(training)
    from tweetsent.plugin import read_all

    key = ("pool", *pool_files)
    if key not in training.shared:
        training.shared[key] = training.analyzer(list(dict.fromkeys(read_all(pool_files).texts)))
    pool: Batch = training.shared[key]
    return without_private(pool)


def read_clusters(file: str) -> dict[str, list[str]]:
    """Brown cluster paths, as in CMU's TweetNLP file: each cluster's words, commonest first."""
    found: dict[str, list[tuple[int, str]]] = {}
    for number, line in _lines(file):
        cells = line.split("\t")
        count = cells[2] if len(cells) == 3 else "0"
        if len(cells) not in (2, 3) or not re.fullmatch("[01]+", cells[0]) or not count.isdecimal():
            raise InputError(f"{file}:{number}: expected a path of 0s and 1s, a word and a count, with tabs.")
        found.setdefault(cells[0], []).append((-int(count), cells[1]))
    return {path: [word for _, word in sorted(words)] for path, words in sorted(found.items())}


def read_word_list(file: str) -> list[str]:
    """A word a line, as in Bing Liu's two files. Lines that start with ; are comments."""
    words = []
    for number, line in _lines(file):
        if "\t" in line:
            raise InputError(f"{file}:{number}: expected one word a line. List a scored lexicon in 'files'.")
        if not line.startswith(";"):
            words.append(line)
    if not words:
        raise InputError(f"{file} holds no words.")
    return words


def read_lexicon(file: str) -> tuple[dict[str, float], bool]:
    """The scores, and whether they were induced by PMI. The first entry tells which format it is in."""
    entries = [(number, *_entry(line)) for number, line in _lines(file)]
    # Some releases of the NRC Emotion lexicon open with pages of prose.
    first, form = next(((place, form) for place, (_, form, *_) in enumerate(entries) if form), (0, ""))
    if not form:
        raise InputError(
            f"{file} is not a lexicon in the format of AFINN, MPQA, NRC Emotion, or NRC Sentiment140 and "
            "Hashtag. List plain word lists, such as Bing Liu's, in 'positive_files' and 'negative_files'."
        )
    if first:
        log.warning("%s: the %d lines before the first entry are skipped.", file, first)
    found: dict[str, set[float]] = {}
    for number, own_form, term, score in entries[first:]:
        if own_form != form:
            raise InputError(f"{file}:{number}: this line is not in the format of those before it.")
        if score:
            found.setdefault(term, set()).add(score)
    if form == "PMI" and sum("---" in term for term in found) > len(found) / 2:
        raise InputError(f"{file} scores distant pairs of words. Use the files of unigrams and of bigrams.")
    # A word that is listed as both positive and negative cancels out.
    scores = {term: sum(listed) / len(listed) for term, listed in found.items() if sum(listed)}
    if not scores:
        raise InputError(f"{file} holds no positive or negative terms.")
    return scores, form == "PMI"


def _entry(line: str) -> tuple[str, str, float]:
    """A line's format, term and score. The format is "" if the line is no entry."""
    if clue := MPQA_CLUE.fullmatch(line):
        return "MPQA", clue[1], SIGNS.get(clue[2], 0)
    with suppress(ValueError):
        match line.split("\t"):
            case [term, emotion, "0" | "1" as applies] if emotion.isalpha():
                return "NRC Emotion", term, SIGNS.get(emotion, 0) * int(applies)
            case [term, score] if math.isfinite(float(score)):
                return "AFINN", term, float(score)
            case [term, score, positive_uses, negative_uses] if math.isfinite(float(score)):
                if positive_uses.isdecimal() and negative_uses.isdecimal():
                    return "PMI", term, float(score)
    return "", "", 0


def _lines(file: str) -> list[tuple[int, str]]:
    """The lines that aren't blank, with their numbers."""
    with input_errors(file), Source(file, Path(file), ReadOptions()).open_text() as stream:
        lines = [(number, line.strip(" \r\n")) for number, line in enumerate(stream, 1) if line.strip()]
    readable = [(number, line) for number, line in lines if not UNDECODED.search(line)]
    if len(readable) < len(lines):
        log.warning("%s: %d lines can't be decoded and are skipped.", file, len(lines) - len(readable))
    if not readable:
        raise InputError(f"{file} is empty.")
    return readable
