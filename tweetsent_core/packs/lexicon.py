"""One numbered table of every term that has a score or a role, with its affixes and phrases."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from tweetsent_core.arrays import Ints
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing, unspaced_run

SHORTEST_REST = 3
MOST_RULES = 3
MOST_EDGES = 100_000
Rule = tuple[int, str, str, str, str]
"""Its rank, the prefix and suffix that it takes off, and those that it puts on."""
# The size of a hash table of pairs of words, and the multiplier of its hash.
SLOTS, STRIDE = 1 << 18, 2053
# Entry 0 is for a word that no table lists; entry 1 for a phrase's words after the first.
UNLISTED, IN_PHRASE = 0, 1
LONGEST_STEMMED = 30


class Affixes:
    """A pack's affix rules, which lead from a word to the stems that it may be a form of."""

    def __init__(self, rules: Sequence[Sequence[str]], shortest_rest: int = SHORTEST_REST) -> None:
        self._shortest_rest = shortest_rest
        # Rules are filed under their suffix's last two letters, or under their first if they have no suffix.
        self._by_last: dict[str, list[Rule]] = defaultdict(list)
        self._by_first: dict[str, list[Rule]] = defaultdict(list)
        self._rules_for = lru_cache(MOST_EDGES)(self._rules_with_edges)
        for rank, (source, target, *_) in enumerate(rules):
            prefix, suffix = source.split("-")
            new_prefix, new_suffix = target.split("-")
            shelf = self._by_last[suffix[-2:]] if suffix else self._by_first[prefix[0]]
            shelf.append((rank, prefix, suffix, new_prefix, new_suffix))
        self._endings = tuple({rule[2] for shelf in self._by_last.values() for rule in shelf})
        self._openings = tuple({rule[1] for shelf in self._by_first.values() for rule in shelf})

    def may_apply(self, word: str) -> bool:
        return word.endswith(self._endings) or word.startswith(self._openings)

    def forms(self, stem: str) -> Iterator[str]:
        """The words that one rule leads to this stem."""
        for shelf in (*self._by_last.values(), *self._by_first.values()):
            for _, prefix, suffix, new_prefix, new_suffix in shelf:
                rest = stem[len(new_prefix) : len(stem) - len(new_suffix)]
                if len(rest) >= self._shortest_rest and new_prefix + rest + new_suffix == stem:
                    yield prefix + rest + suffix

    def stems(self, word: str, most_rules: int = MOST_RULES) -> Iterator[str]:
        """Breadth first, and in the order of the rules."""
        seen, level = {word}, [word]
        for _ in range(most_rules):
            found = []
            for form in level:
                rules = self._rules_for(form[:1] if self._by_first else "", form[-3:])
                for _, prefix, suffix, new_prefix, new_suffix in rules:
                    end = len(form) - len(suffix)
                    if (
                        end - len(prefix) >= self._shortest_rest
                        and form.endswith(suffix)
                        and form.startswith(prefix)
                    ):
                        stem = new_prefix + form[len(prefix) : end] + new_suffix
                        if stem not in seen:
                            seen.add(stem)
                            found.append(stem)
                            yield stem
            if not found:
                return
            level = found

    def _rules_with_edges(self, first: str, tail: str) -> list[Rule]:
        """The rules that may fit a word with this first letter and these last three."""
        shelved = [rule for end in {tail[-1:], tail[-2:]} for rule in self._by_last.get(end, ())]
        by_suffix = [rule for rule in shelved if tail.endswith(rule[2][-3:])]
        return sorted([*by_suffix, *self._by_first.get(first, ())])


class Found(NamedTuple):
    starts: Ints
    ends: Ints
    entries: Ints


class Phrases:
    """A trie of phrases in arrays, which is searched from every place in a batch at once."""

    def __init__(self, entries: Mapping[tuple[str, ...], int]) -> None:
        """Each phrase has two words or more."""
        words = dict.fromkeys([word for phrase in entries for word in phrase])
        self.numbers = {word: number for number, word in enumerate(words, 1)}
        """A number from 1 up for each word that is in some phrase."""
        self._width = width = len(words) + 1
        # A first word's node is its number. An edge is `node * width + the next word's number`.
        children: dict[int, int] = {}
        ending: dict[int, int] = {}
        for phrase, entry in entries.items():
            node = self.numbers[phrase[0]]
            for word in phrase[1:]:
                node = children.setdefault(node * width + self.numbers[word], width + len(children))
            ending[node] = entry
        edges = sorted(children)
        self._edges = np.array([*edges, np.iinfo(np.int64).max], np.int64)
        self._children = np.array([children[edge] for edge in edges], np.int64)
        self._entries = np.zeros(width + len(children), np.intp)
        self._entries[list(ending)] = list(ending.values())
        # A table, with collisions, of the pairs of words that open a phrase.
        self._opens = np.zeros(SLOTS, bool)
        self._opens[_slots(*np.divmod(self._edges[self._edges < width * width], width))] = True

    def find(self, numbers: Ints) -> Found | None:
        """The longest phrase at each place, without overlaps. `numbers` ends with 0, as every post does."""
        starts = self._opens.take(_slots(numbers[:-1], numbers[1:])).nonzero()[0]
        if not len(starts):
            return None
        # For each start, the node of the longest phrase so far, and its length.
        last, lengths = np.zeros((2, len(starts)), np.intp)
        going, nodes, length = np.arange(len(starts)), numbers[starts].astype(np.int64), 1
        while len(going):
            edges = nodes * self._width + numbers[starts[going] + length]
            places = self._edges.searchsorted(edges)
            exists = self._edges[places] == edges
            going, nodes, length = going[exists], self._children[places[exists]], length + 1
            complete = self._entries[nodes].nonzero()[0]
            last[going[complete]], lengths[going[complete]] = nodes[complete], length
        found = lengths.nonzero()[0]
        if not len(found):
            return None
        if len(found) > 1:
            found = found[_not_overlapping(starts[found], (starts + lengths)[found])]
        return Found(starts[found], (starts + lengths)[found], self._entries[last[found]])


def _not_overlapping(starts: Ints, ends: Ints) -> Ints:
    """Of runs that overlap, the first stays."""
    is_kept = np.ones(len(starts), bool)
    for before in (starts[1:] < np.maximum.accumulate(ends)[:-1]).nonzero()[0].tolist():
        run = before + 1
        while not is_kept[before]:
            before -= 1
        is_kept[run] = starts[run] >= ends[before]
    return is_kept.nonzero()[0]


def _slots(first: Ints, second: Ints) -> Ints:
    return first * STRIDE + second & SLOTS - 1


class Lexicon:
    """Each array has one value for each entry, so `lexicon.score[batch.entries]` scores every token."""

    def __init__(self, tables: Tables, table: Callable[[str], dict[str, Any]]) -> None:
        """`table` gives one of the tables by name, with what the pack takes from elsewhere."""
        self._slang = table("slang")
        self._writing = Writing(tables)
        shortest = 1 if self._writing.has_short_stems else SHORTEST_REST
        self.affixes = Affixes(tables.affixes, shortest)
        affirming = [rule for rule in tables.affixes if len(rule) == 2]
        self.has_negating_affixes = len(affirming) < len(tables.affixes)
        self._affirming = Affixes(affirming, shortest) if self.has_negating_affixes else self.affixes
        symbols = {s: (score, None) for s, score in tables.emoji.items()}
        symbols |= {s: (score, None) for s, (score, _) in tables.emoticons.items()}
        scored = table("lexicon") | symbols
        negators, contrasts = table("negators"), table("contrasts")
        modifiers = table("diminishers") | table("intensifiers")
        roles = negators | contrasts | modifiers | table("false_negations")

        self.terms = ["", "", *(scored | roles)]
        self.index = {term: entry for entry, term in enumerate(self.terms) if term}
        size = len(self.terms)
        self.score = np.zeros(size)
        self.score[2 : 2 + len(scored)] = [score for score, _ in scored.values()]
        self.when_negated = np.full(size, np.nan)
        self.when_negated[2 : 2 + len(scored)] = [np.nan if n is None else n for _, n in scored.values()]
        self.bears_sentiment = (self.score != 0) | ~np.isnan(self.when_negated)
        self.is_negator, self.is_contrast = np.zeros(size, bool), np.zeros(size, bool)
        self.is_negator[[self.index[term] for term in negators]] = True
        # The negators of the words after them, and of those before.
        following = {term for term, side in negators.items() if side in ("after", "both")}
        self.negates_ahead, self.negates_behind = self.is_negator.copy(), np.zeros(size, bool)
        self.negates_ahead[[self.index[term] for term in following if negators[term] == "after"]] = False
        self.negates_behind[[self.index[term] for term in following]] = True
        self.negates_late = bool(following) or self.has_negating_affixes
        self.is_contrast[[self.index[term] for term in contrasts]] = True
        # What an entry multiplies the next sentiment word by, and the previous one.
        self.factor_ahead, self.factor_behind = np.ones(size), np.ones(size)
        for term, (factor, side) in modifiers.items():
            if side != "after":
                self.factor_ahead[self.index[term]] = factor
            if side != "before":
                self.factor_behind[self.index[term]] = factor
        self.is_modifier = (self.factor_ahead != 1) | (self.factor_behind != 1)

        self._unstemmed = self.index.keys() | tables.stopwords.keys() | tables.protected.keys()
        # Words of a mixed-in language are no stems: too many native words lose an affix and look like one.
        native = scored if not tables.guests else tables.lexicon
        # A negator that follows its word is a verb or an ending, and inflects like one.
        self._stems = native.keys() - roles.keys() | following
        if self._writing.is_plain:
            self._phrase_terms = {term: tuple(term.split()) for term in self.index if " " in term}
        else:
            self._phrase_terms = {t: words for t in self.index if len(words := self._words_of(t)) > 1}
        self._phrase_words = set().union(*self._phrase_terms.values()) - self._unstemmed

    @cached_property
    def whole_words(self) -> set[str]:
        """Every term, stop word, protected word and slang form."""
        return self._unstemmed | self._slang.keys()

    def forms(self) -> Iterator[str]:
        """The terms, the words of the phrases, and what one affix rule makes of them."""
        yield from (*self.index, *self._phrase_words)
        for stem in self._stems | self._phrase_words:
            yield from self.affixes.forms(stem)

    def is_negated_form(self, word: str, base: str) -> bool:
        """Whether the word leads to its base only through an affix that negates."""
        if word == base or len(word) > LONGEST_STEMMED:
            return False
        return base in self.affixes.stems(word) and base not in self._affirming.stems(word)

    def lists(self, word: str) -> bool:
        """Whether the word has an entry or is part of a phrase."""
        return word in self.index or word in self._phrase_words

    def base(self, word: str) -> str:
        """The listed word that this one is a form of, or the word itself."""
        if word in self._unstemmed or not self.affixes.may_apply(word) or len(word) > LONGEST_STEMMED:
            return word
        in_phrase = None
        for stem in self.affixes.stems(word):
            if stem in self._stems:
                return stem
            if in_phrase is None and stem in self._phrase_words:
                in_phrase = stem
        return in_phrase or word

    @cached_property
    def phrases(self) -> Phrases:
        """Each phrase as written, without slang, and by its stems. In a clash, the written one wins."""
        written = {words: self.index[term] for term, words in self._phrase_terms.items()}
        normal = {
            words if self._slang.keys().isdisjoint(words) else self._without_slang(words): entry
            for words, entry in written.items()
        }
        bases = {word: self.base(word) for word in {word for words in normal for word in words}}
        stemmed = {tuple(map(bases.__getitem__, words)): entry for words, entry in normal.items()}
        return Phrases(stemmed | normal | written)

    def _words_of(self, term: str) -> tuple[str, ...]:
        """A term is cut where a post would be: also after an elided word, and at a change of script."""
        writing = self._writing
        words = (" ".join(unspaced_run().split(term)) if writing.is_unspaced else term).split()
        if writing.elides:
            words = [part for word in words for part in writing.elided(word, self.whole_words)]
        return tuple(words)

    def _without_slang(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(" ".join(self._slang.get(word, word) for word in words).split())
