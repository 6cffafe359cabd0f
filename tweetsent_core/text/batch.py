"""Many posts as one flat array of tokens: the shape that scorers, seeders and features work on."""

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Floats, Ints, ranges
from tweetsent_core.language import Language
from tweetsent_core.packs.lexicon import IN_PHRASE, UNLISTED, Lexicon
from tweetsent_core.text.chain import Chain
from tweetsent_core.text.privacy import redacted
from tweetsent_core.text.tokens import Kind, Word
from tweetsent_core.text.vocabulary import HIDDEN, RESERVED, PerWord, Vocabulary, plain_forms

KINDS = PerWord.each(attrgetter("kind"), np.uint8)
TEXTS = PerWord.each(attrgetter("text"), object)
IS_SYMBOL = np.array([kind in (Kind.EMOJI, Kind.EMOTICON) for kind in range(len(Kind.NAMES))])


def entry_of(lexicon: Lexicon, word: Word) -> int:
    """The word's own entry, or UNLISTED."""
    index, (text, base, kind) = lexicon.index, word
    if (found := index.get(base) or index.get(text, UNLISTED)) or kind == Kind.WORD:
        return found
    if kind == Kind.EMOJI:
        # A joined or decorated emoji means what its first picture means.
        return index.get(text[0], UNLISTED)
    if kind == Kind.EMOTICON:
        return index.get(re.sub(r"(.)\1+$", r"\1", text), UNLISTED)
    return index.get(text[1:].lower(), UNLISTED) if kind == Kind.HASHTAG else UNLISTED


class Entries:
    """Finds each token's entry in a lexicon: that of its word, or of the phrase that it opens."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = phrases = lexicon.phrases
        self._of_word = PerWord.each(partial(entry_of, lexicon), np.intp)
        self._in_phrases = PerWord.listed(phrases.numbers, np.int32, "base")
        self.is_negated_form = PerWord.each(lambda word: lexicon.is_negated_form(word.text, word.base), bool)

    def __call__(self, vocabulary: Vocabulary, ids: Ints) -> Ints:
        entries = vocabulary.values(self._of_word).take(ids)
        if found := self._phrases.find(vocabulary.values(self._in_phrases).take(ids)):
            entries[ranges(found.starts, found.ends - found.starts)] = IN_PHRASE
            entries[found.starts] = found.entries
        return entries


class Scored:
    """The tokens that bear sentiment. Each rule's effect is kept, so explaining is only rendering."""

    def __init__(self, batch: "Batch", positions: Ints, listed: Floats) -> None:
        self.positions = positions
        self.posts = batch.post_at(positions)
        self.listed = listed
        self.values = listed
        self.rules: list[tuple[str, Floats]] = []
        self._size = len(batch)

    def apply(self, rule: str, values: Floats) -> None:
        self.rules.append((rule, values))
        self.values = values

    def multiply(self, rule: str, factors: Floats) -> None:
        self.apply(rule, self.values * factors)

    def sum(self, values: Floats) -> Floats:
        """Adds a value for each scored token up by post."""
        return np.bincount(self.posts, values, self._size).astype(float, copy=False)

    @cached_property
    def totals(self) -> Floats:
        return self.sum(self.values)


class Analysis(Protocol):
    """What a batch needs of the `Analyzer` that made it."""

    language: Language

    @property
    def chain(self) -> Chain: ...
    @property
    def entries(self) -> Entries: ...
    @property
    def post_steps(self) -> Mapping[str, Callable[["Batch"], "Batch"]]: ...
    def score(self, batch: "Batch") -> Scored: ...
    def spans(self, texts: Sequence[str], tokens: Ints) -> Ints: ...
    def __call__(self, texts: Sequence[str]) -> "Batch": ...


class Replacement(NamedTuple):
    """One post normalizer's work: the tokens that it left in place, and those of them that it changed."""

    kept: Bools
    changed: Ints
    step: str = ""


class Batch:
    """`ids` numbers every token's word and `flags` says how it was written.

    Each post ends with an END token, whose id is 0. So no post is empty, and nothing that looks at a
    token's neighbours can reach into another post.
    """

    def __init__(
        self, analyzer: Analysis, vocabulary: Vocabulary, texts: Sequence[str], ids: Ints, flags: Ints
    ) -> None:
        self.analyzer = analyzer
        self.language = analyzer.language
        self.vocabulary = vocabulary
        self.texts = texts
        self.ids = ids
        self.flags = flags
        self.ends = (ids == 0).nonzero()[0]
        self.starts = np.zeros(len(self.ends), np.intp)
        if len(self.ends) > 1:
            self.starts[1:] = self.ends[:-1] + 1
        # For results that several plugins need, such as a negation scope.
        self.shared: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.ends)

    def per_token(self, table: PerWord) -> NDArray[Any]:
        return self.vocabulary.values(table).take(self.ids, axis=0)

    def sum(self, per_token: NDArray[Any]) -> NDArray[Any]:
        """Adds token values up by post. Booleans are counted."""
        dtype = np.intp if per_token.dtype == bool else None
        total: NDArray[Any] = np.add.reduceat(per_token, self.starts, axis=0, dtype=dtype)
        return total

    def post_at(self, positions: Ints) -> Ints:
        posts: Ints = self.ends.searchsorted(positions)
        return posts

    def words(self, post: int) -> list[Word]:
        return [self.vocabulary.words[i] for i in self.ids[self.starts[post] : self.ends[post]].tolist()]

    def joined(self) -> list[str]:
        """Each post's words, with a space between them."""
        words = self.per_token(TEXTS).tolist()
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [" ".join(words[start:end]) for start, end in bounds]

    def select(self, posts: Ints) -> "Batch":
        """A batch of these posts, in this order."""
        lengths = (self.ends - self.starts + 1)[posts]
        tokens = ranges(self.starts[posts], lengths)
        texts = [self.texts[post] for post in posts.tolist()]
        return Batch(self.analyzer, self.vocabulary, texts, self.ids[tokens], self.flags[tokens])

    def replacing(
        self, starts: Ints, ends: Ints, ids: Ints | int, entries: Ints | int | None = None
    ) -> "Batch":
        """A batch with one word (see `vocabulary.number`) in place of each run `starts[i]:ends[i]`.

        The new words' lexicon `entries`, if they are known, save finding every phrase again.
        """
        if not len(starts):
            return self
        dropped, kept, new_ids = ends - starts - 1, np.ones(len(self.ids), bool), self.ids.copy()
        kept[ranges(starts + 1, dropped)] = False
        new_ids[starts] = ids
        batch = Batch(self.analyzer, self.vocabulary, self.texts, new_ids[kept], self.flags[kept])
        batch.sources = [*self.sources, Replacement(kept, starts)]
        if entries is not None:
            batch.entries = self.entries[kept]
            batch.entries[starts - dropped.cumsum() + dropped] = entries
        return batch

    def credited_to(self, step: str, before: "Batch") -> Self:
        """Names the step that made this batch from `before`."""
        sources = vars(self).get("sources", before.sources)
        self.sources = [Replacement(kept, changed, named or step) for kept, changed, named in sources]
        return self

    def made_by(self) -> list[list[str]]:
        """For each token, the post normalizers that made it."""
        steps: list[list[str]] = [[] for _ in range(self.origins[-1, 1] + 1)]
        for kept, changed, step in self.sources:
            for position in changed.tolist():
                steps[position].append(step)
            steps = [steps[position] for position in kept.nonzero()[0].tolist()]
        return steps

    def hiding(self, tokens: Bools) -> "Batch":
        """A batch in which features don't recognise these tokens, though the rules still score them."""
        hidden = copy.copy(self)
        vars(hidden).update(kinds=self.kinds, entries=self.entries, scored=self.scored)
        hidden.ids = np.where(tokens, RESERVED.index(HIDDEN), self.ids)
        return hidden

    @cached_property
    def plain_texts(self) -> list[str]:
        """What the tokens were cut from: `texts` without styled letters, quoted mails and the like."""
        return plain_forms(list(self.texts), self.analyzer.chain.as_typed)

    @cached_property
    def post(self) -> Ints:
        """The post that each token belongs to."""
        return np.repeat(np.arange(len(self)), self.ends - self.starts + 1)

    @cached_property
    def kinds(self) -> Ints:
        return self.per_token(KINDS)

    @cached_property
    def is_symbol(self) -> Bools:
        return IS_SYMBOL.take(self.kinds)

    @cached_property
    def entries(self) -> Ints:
        """Each token's lexicon entry. A phrase's entry is on its first token."""
        return self.analyzer.entries(self.vocabulary, self.ids)

    @cached_property
    def phrase_starts(self) -> Ints:
        """For each token, where its phrase starts. A word in no phrase starts at itself."""
        return np.maximum.accumulate(np.where(self.entries == IN_PHRASE, 0, np.arange(len(self.ids))))

    def phrase_ends(self, starts: Ints) -> Ints:
        ends: Ints = self.phrase_starts.searchsorted(starts, "right")
        return ends

    @cached_property
    def scored(self) -> Scored:
        """What the recipe's rule scorer makes of these posts."""
        return self.analyzer.score(self)

    @cached_property
    def sources(self) -> list[Replacement]:
        """What post normalizers did. A batch that was selected or stored finds out by reading again."""
        return self.analyzer(self.texts).sources if self.analyzer.post_steps else []

    @cached_property
    def origins(self) -> Ints:
        """For each token, the first and last of the word normalizers' tokens that it stands for."""
        total = len(self.sources[0].kept) if self.sources else len(self.ids)
        first = np.arange(total)
        for source in self.sources:
            first = first[source.kept]
        return np.column_stack([first, np.append(first[1:], total)[: len(first)] - 1])

    @cached_property
    def spans(self) -> Ints:
        """Each token's start and end in its post's text. The words of one hashtag share its span."""
        return self.spans_of(tokens := np.arange(len(self.ids)), tokens)

    def spans_of(self, firsts: Ints, lasts: Ints) -> Ints:
        """Where each run of tokens starts and ends. For a few, this is much quicker than `spans`."""
        if not len(firsts):
            return np.empty((0, 2), int)
        found = self.analyzer.spans(self.texts, np.append(self.origins[firsts, 0], self.origins[lasts, 1]))
        return np.column_stack([found[: len(firsts), 0], found[len(firsts) :, 1]])


def without_private(batch: Batch) -> Batch:
    """The posts without addresses and private numbers, for fitting a vocabulary on.

    They are taken out of the text, since the tokenizer cuts a number into its groups of digits.
    """
    if without_private not in batch.shared:
        texts = [redacted(text) for text in batch.texts]
        batch.shared[without_private] = None if texts == list(batch.texts) else batch.analyzer(texts)
    changed: Batch | None = batch.shared[without_private]
    return batch if changed is None else changed
