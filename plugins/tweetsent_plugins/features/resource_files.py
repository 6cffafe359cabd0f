"""Reads the word clusters, lexicons and pools of posts that users own. Only fitting opens them."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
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
    lines = _lines(file)
    # Some releases of the NRC Emotion lexicon open with pages of prose.
    formats = ((place, each) for place, (_, line) in enumerate(lines) if (each := _format_of(line)))
    first, parse = next(formats, (0, None))
    if parse is None:
        raise InputError(
            f"{file} is not a lexicon in the format of AFINN, MPQA, NRC Emotion, or NRC Sentiment140 and "
            "Hashtag. List plain word lists, such as Bing Liu's, in 'positive_files' and 'negative_files'."
        )
    if first:
        log.warning("%s: the %d lines before the first entry are skipped.", file, first)
    found: dict[str, set[float]] = {}
    for number, line in lines[first:]:
        try:
            term, score = parse(line)
        except ValueError:
            raise InputError(f"{file}:{number}: this line is not in the format of those before it.") from None
        if score:
            found.setdefault(term, set()).add(score)
    if parse is _pmi and sum("---" in term for term in found) > len(found) / 2:
        raise InputError(f"{file} scores distant pairs of words. Use the files of unigrams and of bigrams.")
    # A word that is listed as both positive and negative cancels out.
    scores = {term: sum(listed) / len(listed) for term, listed in found.items() if sum(listed)}
    if not scores:
        raise InputError(f"{file} holds no positive or negative terms.")
    return scores, parse is _pmi


def _mpqa(line: str) -> tuple[str, float]:
    if not (clue := MPQA_CLUE.fullmatch(line)):
        raise ValueError(line)
    return clue[1], SIGNS.get(clue[2], 0)


def _emotion(line: str) -> tuple[str, float]:
    term, emotion, applies = line.split("\t")
    if not emotion.isalpha() or applies not in ("0", "1"):
        raise ValueError(line)
    return term, SIGNS.get(emotion, 0) * int(applies)


def _pmi(line: str) -> tuple[str, float]:
    term, score, positive_uses, negative_uses = line.split("\t")
    if not (positive_uses.isdecimal() and negative_uses.isdecimal()):
        raise ValueError(line)
    return term, _finite(score)


def _afinn(line: str) -> tuple[str, float]:
    term, score = line.split("\t")
    return term, _finite(score)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _format_of(line: str) -> Callable[[str], tuple[str, float]] | None:
    for parse in (_mpqa, _emotion, _pmi, _afinn):
        with suppress(ValueError):
            parse(line)
            return parse
    return None


def _lines(file: str) -> list[tuple[int, str]]:
    """The lines that aren't blank, with their numbers."""
    with input_errors(file), Source(file, Path(file), ReadOptions()).open_text() as stream:
        numbered: Iterator[tuple[int, str]] = enumerate((line.strip(" \r\n") for line in stream), 1)
        lines = [(number, line) for number, line in numbered if line.strip()]
    readable = [(number, line) for number, line in lines if not UNDECODED.search(line)]
    if len(readable) < len(lines):
        log.warning("%s: %d lines can't be decoded and are skipped.", file, len(lines) - len(readable))
    if not readable:
        raise InputError(f"{file} is empty.")
    return readable
