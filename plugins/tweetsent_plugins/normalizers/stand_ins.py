"""Steps that put one stand-in word in place of a person, a rating, or an answer that says nothing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from tweetsent.plugin import (
    IN_PHRASE,
    UNLISTED,
    Batch,
    Bools,
    Flag,
    Ints,
    Kind,
    Language,
    PerWord,
    Phrases,
    PostNormalizer,
    RewritePosts,
    Weight,
    Word,
    ranges,
)

PERSON = Word("<person>", "", Kind.MENTION)
# How a word must be written to count: any way, with a capital, or with one that no sentence's start explains.
NEVER, INSIDE_A_SENTENCE, WITH_A_CAPITAL, ALWAYS = range(4)
NON_ANSWER = Word("<non-answer>", "", Kind.MENTION)
MOST_TOKENS = 14
FULL_STARS, HOLLOW_STARS = "★⭐", "☆✩"
NUMBER = re.compile(r"\d{1,3}(?:[.,]\d\d?)?")
FRACTION = re.compile(rf"({NUMBER.pattern})/(5|10|100)")
SCALES, MOST_STARS = (5, 10, 100), 5
# The largest share of the scale that each grade has. What lies between `bad` and `good` is left as written.
GRADES = ((0.2, "worst"), (0.45, "bad"), (0.69, None), (0.85, "good"), (float("inf"), "best"))
# A letter for each token, so that patterns can say what a rating and its surroundings look like.
ROLE_LETTERS = {"star": "s", "out of": "o", "rates": "r", "if": "i", "other": "x", "class": "c"}
MARK_LETTERS = {"/": "o", "-": "-", ":": ":", "(": "(", ")": ")", ",": ","}
SHAPES = re.compile(
    r"(?P<fraction>f)s?|(?P<spelt>no{1,2}n)s?|(?P<row>[*]*h+|[*]{2,})|(?P<stars>n-?[s*](?!n)|(?<!n)sn(?!s)|n-?[s*])"
)
REACH, FEW_WORDS = 5, 3


@dataclass
class People(PostNormalizer):
    """Puts one stand-in for each name, and each word for a group of people, that `people.tsv` lists.

    So no model can answer differently for different people.
    """

    # No list holds every name. A capitalised word below this Zipf frequency is taken for one too.
    unlisted_below: Weight = 4.0
    # Keeps an ordinary word whose capital doesn't show it to be a name, as in "What A Joy".
    doubts_capitals: bool = True

    former_defaults: ClassVar[Mapping[str, Any]] = {"doubts_capitals": False}

    def prepare_posts(self, language: Language) -> RewritePosts:
        table: dict[str, str] = language.table("people")
        people = {term: kind for term, kind in table.items() if kind != "before a name"}
        if not people:
            return lambda batch: batch
        phrases = Phrases({tuple(term.split()): 1 for term in people if " " in term})
        numbers = PerWord.listed(phrases.numbers, np.int32)
        listed, zipf = language.lexicon.index, language.dictionary.common.get

        def when(word: Word) -> int:
            if word.kind != Kind.WORD:
                return NEVER
            stem = word.text.partition("'")[0]
            if kind := people.get(word.text) or people.get(stem):
                return INSIDE_A_SENTENCE if kind == "capitalised" else ALWAYS
            frequency = zipf(word.text) or zipf(stem, 0.0)
            if word.base in listed or frequency >= self.unlisted_below:
                return NEVER
            return INSIDE_A_SENTENCE if frequency else WITH_A_CAPITAL

        conditions = PerWord.each(when, np.uint8)
        introduces = {term for term in table if term not in people}

        def are_words(batch: Batch, at: Ints, found: Bools) -> Bools:
            """Which of the capitalised words `at`, each a name or an ordinary word, are the second."""
            lexicon, entries, posts = language.lexicon, batch.entries, batch.post_at(at)
            is_lower = (batch.kinds == Kind.WORD) & (batch.flags == 0)
            lower = batch.sum(is_lower)[posts]
            titled = batch.sum((batch.flags == Flag.TITLE) & ~found)[posts]
            # In a headline, every word has a capital but the short ones.
            is_word: Bools = (titled > 2) & (titled >= 2 * lower)
            words, grades = batch.vocabulary.words, lexicon.is_modifier | lexicon.is_negator
            for n in lexicon.bears_sentiment[entries[at]].nonzero()[0].tolist():
                before, after = at[n] - 1, at[n] + 1
                is_graded = grades[entries[before]] or lexicon.is_modifier[entries[after]]
                ends_a_heading = before == batch.starts[posts[n]] and batch.flags[before] == Flag.TITLE
                is_introduced = words[batch.ids[before]].text in introduces or found[before] or found[after]
                is_word[n] = (is_word[n] or is_graded or ends_a_heading or not lower[n]) and not is_introduced
            return is_word

        def hide(batch: Batch) -> Batch:
            condition, entries = batch.per_token(conditions), batch.entries
            found = condition == ALWAYS
            titled = ((batch.flags == Flag.TITLE) & (condition > NEVER)).nonzero()[0]
            is_inside = batch.kinds[titled - 1] == Kind.WORD
            found[titled[is_inside | (condition[titled] == WITH_A_CAPITAL)]] = True
            at = titled[is_inside & (condition[titled] == INSIDE_A_SENTENCE)]
            if self.doubts_capitals and len(at):
                found[at[are_words(batch, at, found)]] = False
            if self.doubts_capitals:
                _drop_headline_capitals(batch)
            if runs := phrases.find(batch.per_token(numbers)):
                found[ranges(runs.starts, runs.ends - runs.starts)] = True
            if not len(at := found.nonzero()[0]):
                return batch
            # An idiom that holds such a word, as "turn a blind eye" does, is about nobody.
            found[at] = (entries[at] != IN_PHRASE) & (entries[at + 1] != IN_PHRASE)
            at = at[found[at]]
            starts, ends = at[~found[at - 1]], at[~found[at + 1]] + 1
            return batch.replacing(starts, ends, batch.vocabulary.number(*PERSON), UNLISTED)

        return hide


def _drop_headline_capitals(batch: Batch) -> None:
    """Where no word is in lower case, a sentiment word's capital must not weaken it as a name's would."""
    titled = (batch.flags == Flag.TITLE).nonzero()[0]
    felt = titled[batch.language.lexicon.bears_sentiment[batch.entries[titled]]]
    if len(felt := felt[batch.kinds[felt - 1] == Kind.WORD]):
        has_lower = np.logical_or.reduceat((batch.kinds == Kind.WORD) & (batch.flags == 0), batch.starts)
        batch.flags[felt[~has_lower[batch.post_at(felt)]]] = 0


@dataclass
class NonAnswers(PostNormalizer):
    """Puts one stand-in for a post that holds only what `non_answers.tsv` lists.

    Word by word, "no comment" and "nothing" would look like complaints.
    """

    def prepare_posts(self, language: Language) -> RewritePosts:
        table: dict[str, str] = language.table("non_answers")
        terms = {tuple(term.split()): role != "filler" for term, role in table.items()}
        listed = {word for term in terms for word in term}
        says_more = PerWord.each(
            lambda w: w.text not in listed and w.kind not in (Kind.PUNCTUATION, Kind.END), bool
        )

        def is_non_answer(words: tuple[str, ...]) -> bool:
            # For each start that listed terms lead up to: whether one of them was more than a filler.
            reached = {0: False}
            for end in range(1, len(words) + 1):
                for start in [start for start in reached if words[start:end] in terms]:
                    reached[end] = reached.get(end, False) or reached[start] or terms[words[start:end]]
            return reached.get(len(words), False)

        def replace(batch: Batch) -> Batch:
            is_bare = ~np.logical_or.reduceat(batch.per_token(says_more), batch.starts)
            posts = [
                post
                for post in is_bare.nonzero()[0].tolist()
                if batch.ends[post] - batch.starts[post] <= MOST_TOKENS
                # "No!" is a protest, and "Nothing yet?" a reminder.
                and {"!", "?"}.isdisjoint(batch.texts[post])
                and is_non_answer(tuple(w.text for w in batch.words(post) if w.kind != Kind.PUNCTUATION))
            ]
            if not posts:
                return batch
            stand_in = batch.vocabulary.number(*NON_ANSWER)
            return batch.replacing(batch.starts[posts], batch.ends[posts], stand_in, UNLISTED)

        return replace if table else lambda batch: batch


@dataclass
class Ratings(PostNormalizer):
    """Puts a word such as "terrible" or "excellent" in place of a rating, as `ratings.tsv` describes them.

    "2/10" and "five stars" may also be a date or a class of hotel, so the words around decide.
    """

    def prepare_posts(self, language: Language) -> RewritePosts:
        finder = _RatingFinder(language)
        return finder.replace if finder.grade_words else lambda batch: batch


class _RatingFinder:
    def __init__(self, language: Language) -> None:
        self._roles: dict[str, str] = language.tables.ratings
        self._lexicon = language.lexicon
        grades = {grade for _, grade in GRADES}
        self.grade_words = {role: word for word, role in self._roles.items() if role in grades}
        self._knows_dates = "other" in self._roles.values()
        self._word_letters = dict.fromkeys(compress(self._lexicon.terms, self._lexicon.is_negator), "!") | {
            word: "n" if role.isdigit() else ROLE_LETTERS.get(role, "w") for word, role in self._roles.items()
        }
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
        return bool(is_scored or IN_PHRASE in (entries[start], entries[start + 1], entries[end]))

    def _letter(self, word: Word) -> str:
        text, kind = word.text, word.kind
        if kind == Kind.WORD:
            return self._word_letters.get(text, "w")
        if kind == Kind.NUMBER:
            return "n" if NUMBER.fullmatch(text) else "f" if FRACTION.fullmatch(text) else "w"
        if kind == Kind.PUNCTUATION:
            return "." if text[0] in ".!?" else MARK_LETTERS.get(text[0], "p")
        return "*" if text[:1] in FULL_STARS else "h" if text[:1] in HOLLOW_STARS else "p"

    def _ratings(self, shape: str, batch: Batch, post: int) -> Iterator[tuple[int, int, float]]:
        """The start and end of each rating, and its share of the scale."""
        # With no word that shows a date, only a rating that stands alone is sure to be one.
        if not self._knows_dates and shape.count("w") > 1:
            return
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
            # A minus touches its number, as in "I give it -10/10", and a dash doesn't.
            if share and before[-1:] == "-" and f" -{words[start].text}" in f" {batch.texts[post]}":
                # After other words it may still be a dash, so they are left to decide.
                share = 0 if "r" in before or start == 1 else None
            is_promise = "i" in before + after if match["stars"] else "i" in before and "r" in before
            # A rating after a negator is left as written, and so is a promise: "five stars if you fix it".
            if share is not None and "!" not in before and not (is_promise and share > 0.5):
                yield start, end, share


def _share_of_row(row: str) -> float | None:
    """With no hollow ones, a few stars may be an ornament."""
    if "h" in row:
        return row.count("*") / len(row) if len(row) == MOST_STARS else None
    return len(row) / MOST_STARS if len(row) >= MOST_STARS - 1 else None


def _share_of_stars(stars: float, before: str, after: str, is_announced: bool) -> float | None:
    is_class = not {"c", "x"}.isdisjoint(before[-3:] + after[:2]) and "r" not in before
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
    if before.rstrip("(,:")[-1:] == "x" or after[:1] == "x" or after[:2] == "ox":
        return None
    is_no_date = mark == 0 or not mark.is_integer() or mark == 100
    is_numbering = after[:1] == ":" or (before[-1:] == "(" and after[:1] == ")")
    # In words, "1 of 5" mostly counts things. In digits, only "1/5" is often a part of a thread.
    is_usual = after[:1] != "w" and mark == scale if is_spelt else scale == 10 and not is_numbering
    return mark / scale if is_sure or is_usual or (is_no_date and not is_spelt) else None
