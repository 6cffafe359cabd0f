"""How a pool of posts uses each of its words, and how much of the pool a pack can read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, Matrix, draw
from tweetsent_core.errors import InputError
from tweetsent_core.packs.lexicon import UNLISTED
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.intake import post_texts
from tweetsent_core.text.negation import Stop, stops
from tweetsent_core.text.privacy import redacted
from tweetsent_core.text.tokens import Flag, Kind

MOST_POSTS = 200_000
# Reposts and spam differ only in these.
VARYING = re.compile(r"https?://\S+|@\w+:?|\bRT\b|\d+")
HANDLE = re.compile(r"(?:[@\uff20]|\bu/)\w+(?:[.-]\w+)*")
LINK = re.compile(r"(?:https?://|www\.|(?<![\w.-])[\w.-]+\.[a-z]{2,}/)\S+", re.IGNORECASE)
WORD = re.compile(r"(?<![@\w])\w+")
PASSAGE_REACH = 2
# A name has a capital at least this often: once or twice may be shouting.
FEWEST_CAPITALS = 3
# A word that no list has may be a name or a code, unless this many posts write it in lower case.
FEWEST_POSTS_TO_SHARE = 5
# If more than this share of the words above this Zipf frequency seem to be names, they are nouns.
MOST_NAMES_SHARE, EVERYDAY_ZIPF, FEWEST_WORDS_TO_TELL = 0.18, 4.7, 100
UNKNOWN_SHOWN = 15
# Percentages. Below them, a pack's rules call most opinions neutral.
FEWEST_WITH_SENTIMENT, FEWEST_KNOWN = 35, 75


def anonymous(text: str) -> str:
    """Without handles, links, addresses and private numbers: what is learned from a pool gets shared."""
    return HANDLE.sub("@user", LINK.sub("http://url", redacted(text, "0")))


def distinct_posts(posts: Iterable[object]) -> list[str]:
    """At most `MOST_POSTS`, drawn evenly from the whole pool."""
    by_content: dict[str, str] = {}
    for text in post_texts(posts):
        by_content.setdefault(" ".join(VARYING.sub("", text).lower().split()), text)
    texts = [text for content, text in by_content.items() if content]
    if not texts:
        raise InputError("The pool has no post with any text.")
    return [anonymous(texts[row]) for row in draw(len(texts), MOST_POSTS, 0).tolist()]


class Usage:
    """Terms are distinct normalised tokens. Arrays are indexed by term, unless they say by token."""

    def __init__(self, analyzer: Analyzer, posts: Iterable[object]) -> None:
        self.language = analyzer.language
        self.batch = batch = analyzer(distinct_posts(posts))
        words = batch.vocabulary.words
        self.number = {text: n for n, text in enumerate(dict.fromkeys(word.text for word in words))}
        self.terms = list(self.number)
        self.term_of_token: Ints = np.array([self.number[word.text] for word in words])[batch.ids]
        # A hashtag's words are a guess at how it splits, and a campaign repeats them.
        self.is_plain_word: Bools = (batch.kinds == Kind.WORD) & (batch.flags & Flag.IN_HASHTAG == 0)
        self.uses = self.count(self.is_plain_word)

    def count(self, tokens: Bools) -> Ints:
        return np.bincount(self.term_of_token[tokens], minlength=len(self.terms))

    def uses_of(self, word: str) -> int:
        return int(self.uses[self.number[word]]) if word in self.number else 0

    def places(self, word: str) -> Ints:
        """The tokens that hold the word, less repeats (see `is_fresh`)."""
        order, terms = self._by_term
        term = self.number.get(word, -1)
        return order[terms.searchsorted(term) : terms.searchsorted(term, "right")]

    @cached_property
    def _by_term(self) -> tuple[Ints, Ints]:
        order = self.is_fresh.nonzero()[0]
        order = order[np.argsort(self.term_of_token[order], kind="stable")]
        return order, self.term_of_token[order]

    def passages(self, word: str, most: int) -> list[tuple[list[str], list[str]]]:
        """The few words before and after some of the word's uses, up to any token that is not a word."""

        def beside(place: int, step: int) -> list[str]:
            near = range(place + step, place + step * (PASSAGE_REACH + 1), step)
            tokens = sorted(takewhile(self.is_plain_word.item, near))
            return [self.terms[term] for term in self.term_of_token[tokens]]

        places = self.places(word)
        drawn = places[draw(len(places), most, 0)].tolist()
        return [(beside(place, -1), beside(place, 1)) for place in drawn]

    def commonest(self, fewest: int) -> dict[str, int]:
        """The words with at least this many uses, each with its term's number. The commonest come first."""
        order = np.argsort(-self.uses, kind="stable")
        return {self.terms[term]: term for term in order[self.uses[order] >= fewest].tolist()}

    def is_known(self, word: str) -> bool:
        """Whether the word, or what it is a form of, is in the pack's tables or is a common word."""
        language, lexicon = self.language, self.language.lexicon
        if word in language.dictionary.common or lexicon.base(word) in lexicon.index:
            return True
        parts = re.split("['-]", word)
        return len(parts) > 1 and all(map(self.is_known, parts))

    @cached_property
    def is_listed(self) -> Bools:
        """Terms that mostly reach an entry with a score or a role."""
        return self.count(self.is_plain_word & (self.batch.entries != UNLISTED)) * 2 > self.uses

    @cached_property
    def is_name(self) -> Bools:
        """Terms that mostly have a capital inside a sentence."""
        capitalised, inside = self.capitals
        return capitalised > 0.5 * np.maximum(inside, 1)

    @cached_property
    def capitals(self) -> tuple[Ints, Ints]:
        """Uses inside a sentence: those with a capital, and all."""
        batch = self.batch
        before = np.roll(batch.kinds, 1)
        opens = (np.roll(stops(batch), 1) >= Stop.STATEMENT) | (before != Kind.WORD)
        inside = self.is_plain_word & ~opens
        capitalised = batch.flags & (Flag.TITLE | Flag.CAPITALS) != 0
        return self.count(inside & capitalised), self.count(inside)

    @cached_property
    def capitalises_nouns(self) -> bool:
        zipfs = np.array(list(map(self.language.dictionary.zipf, self.terms)))
        are_names = self.is_name[(zipfs >= EVERYDAY_ZIPF) & (self.capitals[1] > 0)]
        return bool(are_names.sum() > MOST_NAMES_SHARE * max(len(are_names), FEWEST_WORDS_TO_TELL))

    @cached_property
    def private_words(self) -> set[str]:
        """Those that may be someone's name or code, and so must not enter a pack."""
        is_lower = self.is_plain_word & (self.batch.flags & (Flag.TITLE | Flag.CAPITALS) == 0)
        in_posts = np.unique(np.stack([self.term_of_token, self.batch.post])[:, is_lower], axis=1)[0]
        posts = np.bincount(in_posts, minlength=len(self.terms))
        is_name = self.is_name | (posts == 0)
        is_common = np.array([word in self.language.dictionary.common for word in self.terms])
        has_digit = np.array([any(map(str.isdigit, word)) for word in self.terms])
        is_unlisted_but_shared = (posts >= FEWEST_POSTS_TO_SHARE) & ~is_name & ~has_digit
        is_public = (is_common & (self.capitalises_nouns | ~is_name)) | is_unlisted_but_shared
        return {self.terms[term] for term in ((self.uses > 0) & ~is_public & ~self.is_listed).nonzero()[0]}

    def without_private_words(self, text: str) -> str:
        """A plain word in lower case stays if it is used only once, since no model keeps such a word."""

        def shown(found: re.Match[str]) -> str:
            word = found[0].lower()
            is_passing = self.uses_of(word) == 1 and found[0].isalpha() and found[0].islower()
            return "@user" if word in self.private_words and not is_passing else found[0]

        return WORD.sub(shown, text)

    @cached_property
    def is_fresh(self) -> Bools:
        """By token: a word's first use among these neighbours. A slogan or a template then counts once."""
        terms = self.term_of_token.astype(np.int64)
        size = len(self.terms)
        _, first = np.unique(
            (np.roll(terms, 1) * size + terms) * size + np.roll(terms, -1), return_index=True
        )
        fresh = np.zeros(len(terms), bool)
        fresh[first] = True
        return fresh & self.is_plain_word

    @cached_property
    def contexts(self) -> Matrix:
        """A unit row for each term: its association with each word just before it and just after."""
        from scipy import sparse

        terms, size, at = self.term_of_token, len(self.terms), self.is_fresh
        neighbours = np.concatenate([np.roll(terms, 1)[at], np.roll(terms, -1)[at] + size])
        pairs = (np.ones(len(neighbours)), (np.tile(terms[at], 2), neighbours))
        counts = sparse.csr_matrix(pairs, shape=(size, 2 * size)).tocoo()
        by_term = np.bincount(counts.row, counts.data, size)
        # The power keeps rare neighbours from looking like the most telling ones.
        by_neighbour = np.bincount(counts.col, counts.data, 2 * size) ** 0.75
        expected = by_term[counts.row] * by_neighbour[counts.col] / max(by_neighbour.sum(), 1)
        values = np.maximum(np.log(counts.data / expected), 0) * np.sqrt(np.log1p(counts.data))
        values /= np.sqrt(np.bincount(counts.row, values**2, size) + 1e-12)[counts.row]
        return sparse.csr_matrix((values, (counts.row, counts.col)), shape=counts.shape)

    def likeness(self, word: str, others: Iterable[str]) -> Floats:
        """From 0 to 1, how like the word's neighbours those of each other word are."""
        theirs = self.contexts[[self.number[other] for other in others]]
        return np.ravel((self.contexts[[self.number[word]]] @ theirs.T).toarray())

    def example(self, word: str) -> str:
        """A post of middling length that holds the word."""
        posts = self.batch.post[(self.term_of_token == self.number[word]) & self.is_plain_word][:20].tolist()
        text = min((self.batch.texts[post] for post in posts), key=lambda text: abs(len(text) - 60))
        return " ".join(text.split())


@dataclass
class Coverage:
    """How much of a pool a pack can read. Fractions are given as percentages."""

    posts: int
    """Distinct posts."""
    words: int
    known_words: float
    """Words that, once normalised, are in the pack's tables or are common in its language."""
    posts_with_sentiment_word: float
    posts_with_any_evidence: float
    """A sentiment word, an emoji or an emoticon."""
    commonest_unknown: dict[str, int]
    shortfalls: list[str] = field(default_factory=list)
    """Why the pack covers too little of this pool to be of use. Empty if it covers enough."""


def coverage(usage: Usage) -> Coverage:
    batch, lexicon, words = usage.batch, usage.language.lexicon, int(usage.uses.sum())
    scored = lexicon.score[batch.entries] != 0
    unknown = {word: usage.uses_of(word) for word in usage.commonest(1) if not usage.is_known(word)}
    covered = Coverage(
        posts=len(batch),
        words=words,
        known_words=100 * (words - sum(unknown.values())) / max(words, 1),
        posts_with_sentiment_word=100 * float((batch.sum(scored & ~batch.is_symbol) > 0).mean()),
        posts_with_any_evidence=100 * float((batch.sum(scored) > 0).mean()),
        commonest_unknown=dict(list(unknown.items())[:UNKNOWN_SHOWN]),
    )
    if covered.posts_with_sentiment_word < FEWEST_WITH_SENTIMENT:
        covered.shortfalls.append(
            f"Its rules will call most posts neutral: under {FEWEST_WITH_SENTIMENT}% have a sentiment word. "
            "Add to lexicon.tsv; `tweetsent pack suggest` lists candidates."
        )
    if covered.known_words < FEWEST_KNOWN:
        covered.shortfalls.append(
            f"It knows under {FEWEST_KNOWN}% of the words. If the posts are in its language, "
            "set wordfreq in pack.yaml, or add to words.tsv and slang.tsv."
        )
    if not (lexicon.is_negator.any() or lexicon.negates_late):
        covered.shortfalls.append(
            "It has no negator, so it reads a denial as its opposite. Add to negators.tsv."
        )
    return covered
