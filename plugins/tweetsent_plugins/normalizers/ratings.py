"""Reads ratings, such as "2/10", "five stars" and "★☆☆☆☆", as the pack's words for those grades.

The same shapes are also dates, parts of a thread, classes of hotel and promises, so the words around decide.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    UNLISTED,
    Batch,
    Kind,
    Language,
    PerWord,
    PostNormalizer,
    RewritePosts,
    Word,
)

FULL_STARS, HOLLOW_STARS = "★⭐", "☆✩"
NUMBER = re.compile(r"\d{1,3}(?:[.,]\d\d?)?")
FRACTION = re.compile(rf"({NUMBER.pattern})/(5|10|100)")
SCALES, MOST_STARS = (5, 10, 100), 5
# The largest share of the scale that each grade has. What lies between `bad` and `good` is left as written.
GRADES = ((0.2, "worst"), (0.45, "bad"), (0.69, None), (0.85, "good"), (float("inf"), "best"))
# A letter for each token, so that patterns can say what a rating and its surroundings look like.
LETTERS = {"star": "s", "out of": "o", "rates": "r", "if": "i", "other": "x"}
MARKS = {"/": "o", "-": "-", ":": ":", "(": "(", ")": ")", ",": ","}
SHAPES = re.compile(
    r"(?P<fraction>f)s?|(?P<spelt>no{1,2}n)s?|(?P<row>[*]*h+|[*]{2,})|(?P<stars>n-?[s*](?!n)|(?<!n)sn(?!s)|n-?[s*])"
)
REACH, FEW_WORDS = 5, 3


@dataclass
class Ratings(PostNormalizer):
    """Puts a word such as "terrible" or "excellent" in place of a rating, as `ratings.tsv` describes them."""

    def prepare_posts(self, language: Language) -> RewritePosts:
        finder = _RatingFinder(language)
        return finder.replace if finder.grade_words else lambda batch: batch


class _RatingFinder:
    def __init__(self, language: Language) -> None:
        self._roles: dict[str, str] = language.tables.ratings
        self._lexicon = language.lexicon
        grades = {grade for _, grade in GRADES}
        self.grade_words = {role: word for word, role in self._roles.items() if role in grades}
        self._letters = PerWord.each(lambda word: ord(self._letter(word)), np.uint8)

    def replace(self, batch: Batch) -> Batch:
        letters = batch.per_token(self._letters)
        # Every rating has one of these tokens, or a number just after "out of". Few posts do.
        is_sign = (
            (letters == ord("f")) | (letters == ord("s")) | (letters == ord("*")) | (letters == ord("h"))
        )
        is_sign[1:] |= (letters[1:] == ord("n")) & (letters[:-1] == ord("o"))
        found = []
        for post in dict.fromkeys(batch.post_at(is_sign.nonzero()[0]).tolist()):
            first = batch.starts[post]
            shape = letters[first : batch.ends[post]].tobytes().decode()
            for start, end, share in self._ratings(shape, batch, post):
                word = self.grade_words.get(next(grade for top, grade in GRADES if share <= top) or "")
                if word and not self._is_listed(batch, first + start, first + end):
                    base = self._lexicon.base(word)
                    number = batch.vocabulary.number(word, base, Kind.WORD)
                    entry = self._lexicon.index.get(base, UNLISTED)
                    found.append((first + start, first + end, number, entry))
        return batch.replacing(*np.array(found).T) if found else batch

    def _is_listed(self, batch: Batch, start: int, end: int) -> bool:
        """What the pack or the user says of a term comes first."""
        entries = batch.entries
        is_scored = self._lexicon.bears_sentiment[entries[start]] and not batch.is_symbol[start]
        return bool(is_scored or IN_PHRASE in (entries[start], entries[end]))

    def _letter(self, word: Word) -> str:
        text, kind = word.text, word.kind
        if kind == Kind.WORD:
            role = self._roles.get(text, "")
            is_negator = not role and self._lexicon.is_negator[self._lexicon.index.get(text, 0)]
            return "n" if role.isdigit() else "!" if is_negator else LETTERS.get(role, "w")
        if kind == Kind.NUMBER:
            return "n" if NUMBER.fullmatch(text) else "f" if FRACTION.fullmatch(text) else "w"
        if kind == Kind.PUNCTUATION:
            return "." if text[0] in ".!?" else MARKS.get(text[0], "p")
        return "*" if text[:1] in FULL_STARS else "h" if text[:1] in HOLLOW_STARS else "p"

    def _ratings(self, shape: str, batch: Batch, post: int) -> Iterator[tuple[int, int, float]]:
        """The start and end of each rating, and its share of the scale."""
        matches = list(SHAPES.finditer(shape))
        words = batch.words(post) if matches else []
        for match in matches:
            start, end = match.span()
            before = shape[max(start - REACH, 0) : start].rpartition(".")[2]
            after = shape[end : end + REACH].partition(".")[0]
            written = [words[at].text for at in range(start, end) if shape[at] in "nf"]
            numbers = [float(self._roles.get(n, n).replace(",", ".")) for t in written for n in t.split("/")]
            is_announced = (
                "r" in before + after[:1] or len(re.findall(r"\w", shape)) - len(match[0]) < FEW_WORDS
            )
            if match["row"]:
                share = _share_of_row(match[0])
            elif match["stars"]:
                share = _share_of_stars(numbers[0], before, after, is_announced or start == 0)
            else:
                is_starred = match[0][-1] == "s" or "*" in before[-2:] + after[:2]
                is_sure = is_announced or is_starred or (match["fraction"] and shape.count("f") > 1)
                share = _share_of_scale(
                    numbers[0], numbers[1], bool(match["spelt"]), before, after, bool(is_sure)
                )
            is_promise = "i" in before + after * bool(match["stars"])
            # A rating after a negator is left as written, and so is a promise: "five stars if you fix it".
            if share is not None and "!" not in before and not (is_promise and share > 0.5):
                yield start, end, share


def _share_of_row(row: str) -> float | None:
    """With no hollow ones, a few stars may be an ornament."""
    if "h" in row:
        return row.count("*") / len(row) if len(row) == MOST_STARS else None
    return len(row) / MOST_STARS if len(row) >= MOST_STARS - 1 else None


def _share_of_stars(stars: float, before: str, after: str, is_announced: bool) -> float | None:
    is_class = "x" in before[-3:] + after[:2] and "r" not in before
    opens, closes = not before.rpartition(",")[2].strip("p-:("), not after.partition(",")[0].strip("p)")
    # Few hotels have under two stars, and many a complaint is about one with four or five.
    is_verdict = is_announced or (opens and closes) or (stars < 2 and closes)
    return stars / MOST_STARS if is_verdict and not is_class and stars <= 2 * MOST_STARS else None


def _share_of_scale(
    mark: float, scale: float, is_spelt: bool, before: str, after: str, is_sure: bool
) -> float | None:
    """`is_sure` says that the post shows a rating to be meant."""
    is_keen = scale == 10 and mark in (11, 100) and not is_spelt
    if scale not in SCALES or (mark > scale and not is_keen):
        return None
    if before.rstrip("(,")[-1:] == "x" or after[:1] == "x" or after[:2] == "ox":
        return None
    is_no_date = mark == 0 or not mark.is_integer() or mark == 100
    is_numbering = after[:1] == ":" or (before[-1:] == "(" and after[:1] == ")")
    # In words, "1 of 5" mostly counts things. In digits, only "1/5" is often a part of a thread.
    is_usual = after[:1] != "w" and mark == scale if is_spelt else scale == 10 and not is_numbering
    return mark / scale if is_sure or is_usual or (is_no_date and not is_spelt) else None
