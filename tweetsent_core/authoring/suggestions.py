"""Finds and ranks the spellings and sentiment words that a pool has and a pack lacks."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from tweetsent_core.authoring.people import group_words
from tweetsent_core.authoring.probe import Entry, Probe, felt_words
from tweetsent_core.authoring.usage import FEWEST_CAPITALS, Usage
from tweetsent_core.io.arrays import string_array
from tweetsent_core.packs.dictionary import without_accents
from tweetsent_core.progress import log
from tweetsent_core.text.negation import Stop, negated, stops

LONGEST_WORD = 24
VOWELS = frozenset("aeiou")
REPEATS = re.compile(r"(.)\1+")
# A normal form is at least this common, on the Zipf scale.
LOWEST_NORMAL = 3.5
# wordfreq lists slang as words. Those that posts use this much more than other text does are suspects.
INFORMAL_EXCESS = 0.5
# A misspelling is far rarer than its word, while two forms of one word are about as common.
LEAST_RARER = 1.3
# A word this common is taken to be valid.
VALID_ZIPF = 2.4
CONTEXT_WEIGHT = 14.0
# Past this, likeness comes from one shared slogan as often as from meaning.
MOST_LIKENESS = 0.3
FREQUENCY_WEIGHT = 0.5
# What a proposal must score: a word in no list needs less evidence than a listed one.
ENOUGH_IF_UNKNOWN = 1.2
ENOUGH_IF_LISTED = 1.5
ENOUGH_IF_WORDLIKE = 2.0
NAME_SHARE = 0.75
DOUBT_COST = 1.8
MOST_TESTED = 8_000
SEED_SCORE = 1.0
NEGATION_REACH = 3
# A word counts as seen in this many more posts, split as the whole pool is, so that rare words say little.
SMOOTHING = 6.0
SKEW_WEIGHT = 0.5
# Below this rank, the words that a well-filled pack lacks are mostly topics, not opinions.
LEAST_RANK = 0.72


def unknown_forms(usage: Usage, fewest: int) -> tuple[list[Entry], list[Entry]]:
    """The slang and the names that the pack lacks, best first."""
    language, proposer = usage.language, _Proposer(usage)
    dictionary, tables, total = language.dictionary, language.tables, usage.uses.sum()
    settled = {*" ".join(language.slang.values()).split(), *tables.stopwords, *tables.protected}
    capitalised, inside = usage.capitals
    is_surely_name = (capitalised >= NAME_SHARE * inside) & (capitalised >= min(FEWEST_CAPITALS, fewest))
    slang, names = {}, []
    for word, term in usage.commonest(fewest).items():
        if word in settled or usage.is_listed[term] or not 1 < len(word) <= LONGEST_WORD:
            continue
        if not word.replace("-", "").replace("'", "").isalpha():
            continue
        # How much more the pool uses it than other text does, on the Zipf scale.
        excess = math.log10(usage.uses[term] / total) + 9 - dictionary.zipf(word)
        is_known = usage.is_known(word)
        if is_known and excess < INFORMAL_EXCESS and _has_vowel(word):
            continue
        score, normal = (-math.inf, "") if usage.is_name[term] else proposer.best(word)
        is_foreign = language.is_foreign(word) and len(word) > 3
        enough = ENOUGH_IF_UNKNOWN
        if is_known or is_foreign:
            enough = ENOUGH_IF_WORDLIKE if _has_vowel(word) else ENOUGH_IF_LISTED
        if score >= enough and not _is_meant(usage, word, normal):
            # A sure repair of a fairly common word is worth more than a doubtful one of a very common word.
            worth = (score + 0.5) * usage.uses[term] ** 0.25
            slang[Entry("slang", word, (normal,), f"fit {score:.1f}")] = worth
        elif is_surely_name[term] and not (is_known or is_foreign):
            names.append(Entry("protected", word, (), "mostly written with a capital"))
    return sorted(slang, key=lambda entry: -slang[entry]), names


def _has_vowel(word: str) -> bool:
    return not VOWELS.isdisjoint(without_accents(word))


def _is_meant(usage: Usage, word: str, normal: str) -> bool:
    """Whether it is a dictionary's word, or only the start of one, where a long post was cut off."""
    if word in usage.language.dictionary.checked and _has_vowel(word):
        return True
    following = stops(usage.batch)[usage.places(word) + 1]
    return normal.startswith(word) and 2 * int((following == Stop.ELLIPSIS).sum()) > len(following)


class _Proposer:
    """Finds a form's likeliest normal word: one that is spelt much like it, and has the same neighbours."""

    def __init__(self, usage: Usage) -> None:
        self._usage, self._dictionary, slang = usage, usage.language.dictionary, usage.language.slang
        self._by_first: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._by_deletion: dict[str, set[str]] = defaultdict(set)
        for word, zipf in self._dictionary.common.items():
            if zipf >= LOWEST_NORMAL and usage.uses_of(word) and word.isalpha() and word not in slang:
                plain = without_accents(word)
                self._by_first[plain[:1]].append((word, plain))
                for shorter in _with_one_deleted(plain):
                    self._by_deletion[shorter].add(word)

    def best(self, word: str) -> tuple[float, str]:
        usage, zipf = self._usage, self._dictionary.zipf
        own, plain, costs = self._dictionary.any_zipf(word), without_accents(word), {}
        for candidate, cost in self._costs(plain).items():
            other, rarer = without_accents(candidate), zipf(candidate) - own
            if _lacks_only_vowels(word, other) and rarer > 0:
                costs[candidate] = cost
            # People leave letters out of a word; they don't add new ones and make a common word of it.
            elif rarer > LEAST_RARER and not (own >= LOWEST_NORMAL and set(other) < set(plain)):
                # Whoever types an accent means it, and a listed word with vowels is seldom a slip.
                looks_meant = own >= VALID_ZIPF and len(word) > 3 and _has_vowel(word)
                doubts = [looks_meant, own > 0 and plain != word, _differs_in_ending(plain, other)]
                costs[candidate] = cost + DOUBT_COST * sum(doubts)
        alike = usage.likeness(word, costs)
        context = [CONTEXT_WEIGHT * min(likeness, MOST_LIKENESS) for likeness in alike.tolist()]
        scored = [
            (fit + FREQUENCY_WEIGHT * (zipf(candidate) - 4) - cost, candidate)
            for (candidate, cost), fit in zip(costs.items(), context, strict=True)
        ]
        return max([*scored, *self._run_together(word)], default=(-math.inf, ""))

    def _costs(self, word: str) -> dict[str, float]:
        costs = {}
        for shorter in _with_one_deleted(word):
            for candidate in self._by_deletion.get(shorter, ()):
                costs[candidate] = _edit_cost(word, without_accents(candidate))
        for candidate, plain in self._by_first.get(word[:1], ()):
            if len(word) < len(plain) <= 3 * len(word) and (cost := _abbreviation_cost(word, plain)):
                costs[candidate] = min(cost, costs.get(candidate, cost))
        return costs

    def _run_together(self, word: str) -> Iterator[tuple[float, str]]:
        """Two words that the pool more often writes apart."""
        usage = self._usage
        if usage.is_known(word):
            return
        together = usage.uses_of(word)
        for cut in range(2, len(word) - 1):
            first, second = usage.number.get(word[:cut]), usage.number.get(word[cut:])
            if first and second and min(usage.uses[first], usage.uses[second]) > together:
                apart = (usage.term_of_token[(usage.term_of_token == first).nonzero()[0] + 1] == second).sum()
                if apart > together:
                    yield ENOUGH_IF_LISTED, f"{word[:cut]} {word[cut:]}"


def _with_one_deleted(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(len(word) + 1)]


def _lacks_only_vowels(word: str, normal: str) -> bool:
    consonants = [[letter for letter in form if letter not in VOWELS] for form in (word, normal)]
    return len(word) < len(normal) and consonants[0] == consonants[1] and not normal.startswith(word)


def _differs_in_ending(word: str, normal: str) -> bool:
    """Such pairs are mostly two inflections. A repeated last letter is not one."""
    shared = next((i for i, a in enumerate(word) if normal[i : i + 1] != a), len(word))
    return (
        shared >= max(4, min(len(word), len(normal)) - 2) and word != normal and word != normal + normal[-1]
    )


def _edit_cost(word: str, normal: str) -> float:
    """For words about one edit apart. A change says less the longer the word is."""
    if word == normal:
        return 0.0
    changed = [i for i, (a, b) in enumerate(zip(word, normal, strict=False)) if a != b]
    is_swap = sorted(word) == sorted(normal) and changed[-1] - changed[0] == 1
    if is_swap or REPEATS.sub(r"\1", word) == REPEATS.sub(r"\1", normal):
        return 3 / len(word)
    is_one_edit = len(changed) == 1 or len(word) != len(normal)
    return (1 if is_one_edit else 2) * (0.5 + 6 / len(word)) + 1.5 * (word[0] != normal[0])


def _abbreviation_cost(word: str, normal: str) -> float:
    """0 if the word can't be had by leaving letters out. Vowels go most easily."""
    cost, kept = 0.2, 0
    for letter in normal:
        if kept < len(word) and letter == word[kept]:
            kept += 1
        else:
            cost += 0.2 if letter in VOWELS else 0.7
    return cost + 0.3 * sum(letter in VOWELS for letter in word[1:-1]) if kept == len(word) else 0.0


def polar_words(usage: Usage, fewest: int) -> list[Entry]:
    """The sentiment words that the pack lacks, likeliest first."""
    batch, tables, is_settled = usage.batch, usage.language.tables, usage.is_listed | usage.is_name
    excluded = tables.stopwords.keys() | tables.protected.keys()
    plain = (word for word, term in usage.commonest(fewest).items() if not is_settled[term])
    words = [word for word in plain if len(word) > 1 and word not in excluded][:MOST_TESTED]
    totals = batch.scored.totals[batch.post]
    counted = usage.is_fresh & ~negated(batch, NEGATION_REACH)
    negative = usage.count(counted & (totals <= -SEED_SCORE))
    positive = usage.count(counted & (totals >= SEED_SCORE))
    overall = (positive.sum() + 1) / (negative.sum() + positive.sum() + 2)
    skew = (positive + SMOOTHING * overall) / (positive + negative + SMOOTHING) - overall
    ranked = {}
    for felt in felt_words(Probe(), words, usage):
        term = usage.number[felt.word]
        agreement = float(skew[term]) * (1 if felt.feeling > 0 else -1)
        rank = abs(felt.feeling) + SKEW_WEIGHT * agreement
        if agreement >= 0 and rank >= LEAST_RANK:
            evidence = f"{felt.evidence}; in {negative[term]} negative and {positive[term]} positive posts"
            ranked[Entry("lexicon", felt.word, (f"{felt.score:g}",), evidence)] = rank
    groups = group_words((entry.term for entry in ranked), usage.language.tables.wordfreq)
    return sorted((entry for entry in ranked if entry.term not in groups), key=lambda entry: -ranked[entry])


@dataclass
class Suggestion:
    """Hold an entry that a pack may lack. `kind`, `term` and `value` are a row of a file of own words.

    Attributes:
        kind: The kind of entry, such as "lexicon" or "slang".
        term: The word.
        value: Its likely score or normal form.
        uses: How often the posts use it.
        evidence: Why it is suggested.
        example: A post that uses it.

    Example:
        >>> kinds = {each.kind for each in tweetsent.suggest_entries(posts, "en")}
    """

    kind: str
    term: str
    value: str
    uses: int
    evidence: str
    example: str


def suggestions(usage: Usage, top: int, min_count: int) -> list[Suggestion]:
    if not (lexicon := polar_words(usage, min_count)):
        log.warning("No word that the lexicon lacks is clearly felt. A larger pool may hold some.")
    slang, names = unknown_forms(usage, min_count)
    return [for_review(entry, usage) for entry in (*lexicon[:top], *slang[:top], *names[:top])]


def for_review(entry: Entry, usage: Usage | None) -> Suggestion:
    uses = usage.uses_of(entry.term) if usage else 0
    example = usage.example(entry.term) if usage and uses else ""
    kind = entry.table.removesuffix("s")
    return Suggestion(kind, entry.term, " ".join(entry.cells), uses, entry.evidence, example)


def suggestion_table(rows: Sequence[Suggestion]) -> pa.Table:
    def column(name: str) -> pa.Array:
        values = [getattr(suggestion, name) for suggestion in rows]
        return pa.array(values, pa.int64()) if name == "uses" else string_array(values)

    return pa.table({name: column(name) for name in Suggestion.__dataclass_fields__})
