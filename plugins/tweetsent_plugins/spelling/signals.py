"""The `learned` method: signals for keeping a word and for each candidate, weighed in a softmax."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from tweetsent.plugin import Batch, Floats, Ints, Kind, Language, PerWord, Ranker, Word, without_accents
from tweetsent_plugins.normalizers.informal import LIKE_A_NAME
from tweetsent_plugins.spelling.thresholds import KEY_ROWS, LONGEST_WORD

RAREST_MEANT = 2.0
# Shorter words lie so close together that two edits reach anything.
TWO_EDITS_FROM = 6
MOST_CANDIDATES = 4
# In Zipf points. They only decide which candidates are worth weighing.
EDIT_COST, MOST_BEHIND, LOWEST = 2.5, 1.5, -1.7
WORDS_AT_ONCE = 1000
VOWELS = "aeiouy"
# Each row of keys stands half a key to the right of the row above.
_PLACES = {key: (row, place + row / 2) for row, keys in enumerate(KEY_ROWS) for place, key in enumerate(keys)}
NEAR_KEYS = {
    key: "".join(k for k, (r, p) in _PLACES.items() if k != key and abs(r - row) <= 1 and abs(p - place) <= 1)
    for key, (row, place) in _PLACES.items()
}

SHORTEST_WORD = 4
# In Zipf points: what a candidate must be commoner by, unless it only has other accents.
LEAST_GAIN = 0.5
PART_ZIPF = 4.0
NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
DOUBLE = re.compile(r"(.)\1")
Values = dict[str, float]
"""Each signal's value, by the name of its weight."""
MOST_REMEMBERED = 200_000
# The best candidate, and by how much the odds of keeping the word may rise before it loses.
Verdict = tuple[str, float]
KEEP: Verdict = "", -np.inf


class Candidates:
    """A candidate starts with the same letter, or is one edit away and ends alike. Accents cost nothing."""

    def __init__(self, language: Language) -> None:
        dictionary, slang = language.dictionary, language.slang
        # `down_to` stops just short of its bound.
        zipfs = dictionary.down_to(RAREST_MEANT - 0.01) | dictionary.common
        self.zipfs = {word: zipf for word, zipf in zipfs.items() if word.isalpha() and word not in slang}
        plain = list(map(without_accents, self.zipfs))
        self._accented: dict[str, list[str]] = {}
        for bare, word in zip(plain, self.zipfs, strict=True):
            if bare != word:
                self._accented.setdefault(bare, []).append(word)
        distinct = dict.fromkeys(plain)
        self._by_start, self._by_end = _shelved(distinct, _start), _shelved(distinct, _end)

    def __call__(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, its likeliest candidates with their Zipf frequencies."""
        plain = list(map(without_accents, words))
        found: dict[str, dict[str, float]] = {word: {} for word in plain}
        for shelves, key, most in ((self._by_start, _start, 2), (self._by_end, _end, 1)):
            for (letters, length), typed in _shelved(found, key).items():
                edits = most if length >= TWO_EDITS_FROM else 1
                lengths = range(length - edits, length + edits + 1)
                known = list(chain.from_iterable(shelves.get((letters, size), ()) for size in lengths))
                for word, near, distance in _within(typed, known, edits):
                    for spelling in (near, *self._accented.get(near, ())):
                        if spelling in self.zipfs:
                            found[word][spelling] = self.zipfs[spelling] - EDIT_COST * distance
        return [self._likeliest(word, found[bare]) for word, bare in zip(words, plain, strict=True)]

    def _likeliest(self, word: str, scores: dict[str, float]) -> dict[str, float]:
        best = sorted(scores.keys() - {word}, key=lambda near: (-scores[near], near))[:MOST_CANDIDATES]
        return {
            near: self.zipfs[near]
            for near in best
            if scores[near] >= max(scores[best[0]] - MOST_BEHIND, LOWEST)
        }


def _start(word: str) -> tuple[str, int]:
    return word[:1], len(word)


def _end(word: str) -> tuple[str, int]:
    return word[-2:], len(word)


def _shelved(words: Iterable[str], key: Callable[[str], tuple[str, int]]) -> dict[tuple[str, int], list[str]]:
    shelves = defaultdict(list)
    for word in words:
        shelves[key(word)].append(word)
    return shelves


def _within(typed: list[str], known: list[str], edits: int) -> Iterator[tuple[str, str, int]]:
    for start in range(0, len(typed), WORDS_AT_ONCE):
        some = typed[start : start + WORDS_AT_ONCE]
        distances = cdist(some, known, scorer=OSA.distance, score_cutoff=edits, dtype=np.uint8)
        places = (distances.ravel() <= edits).nonzero()[0]
        for place, distance in zip(places.tolist(), distances.take(places).tolist(), strict=True):
            yield some[place // len(known)], known[place % len(known)], distance


def edits(typed: str, meant: str) -> Iterator[str]:
    """The kind of each edit on a shortest way between two words, from left to right."""
    for left in reversed(range(OSA.distance(typed, meant))):
        at = Prefix.similarity(typed, meant)
        start, rest, wanted = typed[:at], typed[at:], meant[at:]
        for kind, mended in _mends(start[-1:], rest, wanted):
            if OSA.distance(mended, wanted) == left:
                typed = start + mended
                yield kind
                break


def _mends(before: str, rest: str, wanted: str) -> Iterator[tuple[str, str]]:
    """Each edit that could be the first, with what it makes of `rest`."""
    typed, meant = rest[:1], wanted[:1]
    if len(rest) > 1 and rest[1::-1] == wanted[:2]:
        yield "swapped", wanted[:2] + rest[2:]
    if meant:
        kind = "undoubled" if meant == before else "missing_vowel" if meant in VOWELS else "missing"
        yield kind, meant + rest
    if typed:
        is_near = any(key in NEAR_KEYS.get(typed, "") for key in before + rest[1:2])
        kind = "extra_vowel" if typed in VOWELS else "extra_near_key" if is_near else "extra"
        yield "doubled" if typed == before else kind, rest[1:]
    if typed and meant:
        kind = "near_key" if meant in NEAR_KEYS.get(typed, "") else "other_letter"
        yield "other_vowel" if typed in VOWELS and meant in VOWELS else kind, meant + rest[1:]


class Choice(NamedTuple):
    keep: Values
    candidates: dict[str, Values]


class Signals:
    """Measures what speaks for a word as it was typed, and for each word that may have been meant."""

    def __init__(self, language: Language, ranker: Ranker, sounds: Mapping[str, str]) -> None:
        self._language, self._ranker, self._sounds = language, ranker, sounds
        self._spelt = re.compile("|".join(map(re.escape, sorted(sounds, key=len, reverse=True))) or "(?!)")
        self._is_strange = PerWord.each(self._strange, bool)

    def doubtful(self, batch: Batch) -> Ints:
        """Where the uncommon words in lower case are."""
        return np.flatnonzero(batch.per_token(self._is_strange) & (batch.flags & LIKE_A_NAME == 0))

    def of_neighbours(self, batch: Batch, at: Ints) -> dict[str, Floats]:
        """Among unknown words a word is likely to be foreign, or part of a name."""
        posts = batch.post_at(at)[:, None]
        near = at[:, None] + NEIGHBOURS
        inside = (near >= batch.starts[posts]) & (near < batch.ends[posts])
        near = np.where(inside, near, 0)
        is_strange = inside & batch.per_token(self._is_strange)[near]
        return {"strange_neighbours": is_strange.sum(axis=1, dtype=float)}

    def of_words(self, words: Sequence[str]) -> dict[str, Choice]:
        """It leaves out the words that are valid, or near no commoner one."""
        suspects, choices = list(filter(self._is_suspect, words)), {}
        for word, zipfs in zip(suspects, self._candidates(suspects) if suspects else (), strict=True):
            own, plain = self._language.dictionary.any_zipf(word), without_accents(word)
            zipfs = {
                near: zipf
                for near, zipf in zipfs.items()
                if zipf - own > (0 if without_accents(near) == plain else LEAST_GAIN)
                and not self._loses_negation(word, near)
            }
            if zipfs:
                choices[word] = Choice(self._of_typed(word, own), self._of_candidates(word, own, zipfs))
        return choices

    def _strange(self, word: Word) -> bool:
        text, language = word.text, self._language
        if word.kind != Kind.WORD or text in language.dictionary.common:
            return False
        if not text.isalpha() or text in language.lexicon.index:
            return False
        # Any other base was given by a step that knew the word, such as `laughter`.
        return word.base == text or word.base == language.lexicon.base(text)

    def _is_suspect(self, word: str) -> bool:
        if not (SHORTEST_WORD <= len(word) <= LONGEST_WORD and word.islower()):
            return False
        return not (word in self._language.dictionary.checked or self._language.is_foreign(word))

    def _loses_negation(self, word: str, candidate: str) -> bool:
        """Whether the word is the candidate with a negator, perhaps abbreviated, stuck to its front."""
        front = word.removesuffix(candidate)
        return self._language.slang.get(front, front) in self._language.table("negators")

    def _of_typed(self, word: str, own: float) -> Values:
        dictionary, lexicon, usual = self._language.dictionary, self._language.lexicon, self._usual_letters
        zipf, marked = dictionary.zipf, f" {word} "
        # With no checked dictionary, more valid words have to be known by their stems.
        stems = lexicon.affixes.stems(word, 1 if dictionary.checked else 2)
        cuts = range(3, len(word) - 2)
        return {
            "keep": 1,
            "own_frequency": own,
            "listed": own > 0,
            "shortness": 10 / len(word),
            "odd_letters": any(marked[at : at + 3] not in usual for at in range(len(word))),
            "inflected": any(zipf(stem) or stem in dictionary.checked for stem in stems),
            "scored_form": lexicon.base(word) != word,
            "two_words": any(zipf(word[:at]) >= PART_ZIPF and zipf(word[at:]) >= PART_ZIPF for at in cuts),
        }

    def _of_candidates(self, word: str, own: float, zipfs: dict[str, float]) -> dict[str, Values]:
        typed, ranked, found = without_accents(word), self._ranker.scores(word, zipfs), {}
        sound = self._sound(typed)
        for candidate, zipf in zipfs.items():
            meant = without_accents(candidate)
            kinds = list(edits(typed, meant))
            found[candidate] = {kind: float(kinds.count(kind)) for kind in kinds} | {
                "frequency": zipf,
                "frequency_gain": min(zipf - own, 3) if own else 0,
                "checked": candidate in self._language.dictionary.checked,
                "likeness": ranked[candidate] - zipf,
                "same_sound": sound == self._sound(meant),
                "only_accents": not kinds,
                "lost_accent": typed != word and meant == candidate,
                "second_edit": len(kinds) > 1,
                "first_letter": typed[0] != meant[0],
                "last_letter": typed[-1] != meant[-1],
            }
        return found

    def _sound(self, word: str) -> str:
        spoken = self._spelt.sub(lambda found: self._sounds[found[0]], word)
        return DOUBLE.sub(lambda found: found[1], spoken)

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._language)

    @cached_property
    def _usual_letters(self) -> set[str]:
        """The runs of three letters that several common words have."""
        text = f" {' '.join(self._language.dictionary.common)} "
        letters = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.int64)
        runs = letters[:-2] << 42 | letters[1:-1] << 21 | letters[2:]
        _, places, uses = np.unique(runs, return_index=True, return_counts=True)
        return {text[at : at + 3] for at in places[uses > 3].tolist()}


def weighed(values: Mapping[str, float | Floats], weights: Mapping[str, float]) -> Any:
    return sum(weights.get(name, 0) * value for name, value in values.items())


class Judge:
    """Keeping the word and each candidate get a score. Their softmax is each one's probability."""

    def __init__(self, signals: Signals, weights: Mapping[str, float], confidence: float) -> None:
        self._signals, self._weights, self._confidence = signals, weights, confidence
        self._verdicts: dict[str, Verdict] = {}

    def __call__(self, batch: Batch) -> Batch:
        at = self._signals.doubtful(batch)
        if not len(at):
            return batch
        ids, places = np.unique(batch.ids[at], return_inverse=True)
        verdicts = self._judged([batch.vocabulary.words[number].text for number in ids.tolist()])
        room = np.array([room for _, room in verdicts])[places]
        changed = room > weighed(self._signals.of_neighbours(batch, at), self._weights)
        base, number = batch.language.lexicon.base, batch.vocabulary.number
        for place in np.unique(places[changed]).tolist():
            meant = verdicts[place][0]
            ids[place] = number(meant, base(meant), Kind.WORD)
        return batch.replacing(at[changed], at[changed] + 1, ids[places[changed]])

    def _judged(self, words: list[str]) -> list[Verdict]:
        if len(self._verdicts) > MOST_REMEMBERED:
            self._verdicts.clear()
        new = [word for word in words if word not in self._verdicts]
        choices = self._signals.of_words(new)
        self._verdicts |= {word: self._verdict(choices[word]) if word in choices else KEEP for word in new}
        return [self._verdicts[word] for word in words]

    def _verdict(self, choice: Choice) -> Verdict:
        scores = {
            candidate: weighed(values, self._weights) for candidate, values in choice.candidates.items()
        }
        best = max(scores, key=scores.__getitem__)
        spare = 1 / self._confidence - sum(math.exp(score - scores[best]) for score in scores.values())
        if spare <= 0:
            return KEEP
        return best, scores[best] + math.log(spare) - weighed(choice.keep, self._weights)
