"""Turns chunk numbers into word numbers. Only a chunk that is new goes through the normalizers."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain, repeat
from operator import eq
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent_core.arrays import SALT, Ints, distinct, grown, ranges, word_keys
from tweetsent_core.text.chain import Chain, is_too_much, plain_with_origins
from tweetsent_core.io.compiled import Arrays, Compiled, can_keep_tables
from tweetsent_core.text.forms import SHIPPED_FORMS, Coded, FormTable, form_arrays, forms_file, forms_of
from tweetsent_core.text.tokens import Flag, Token, new_token
from tweetsent_core.text.vocabulary import (
    END,
    LINK,
    MENTION,
    POST_END,
    RESERVED,
    Chunks,
    Keyed,
    Splitter,
    SplitTexts,
    Vocabulary,
    collector_paused,
)

K = TypeVar("K")
# Few enough to stay in the processor's cache from step to step.
ITEMS_AT_ONCE = 3_000
# A token's *code* is its word's number and its flags, in four bytes.
FLAG_MASK = (1 << Flag.BITS) - 1
# Holds the row of a token that became several, or none.
NO_TOKEN = Token(END.text, END.kind)
# The table of forms is opened once this many parts have been met. Building one takes about a second, which
# only a larger job is worth.
WORTH_OPENING, WORTH_BUILDING = 1_000, 50_000


class _Runs(Generic[K]):
    """The codes of numbered items. `compute` is given only those items that are new."""

    def __init__(self) -> None:
        self._codes, self._used = np.zeros(1, np.int32), 1
        # By number: where its run starts, which is 0 until that is worked out, and its length.
        self._runs = np.zeros((0, 2), np.int32)

    def of(self, numbers: Ints, items: list[K], compute: Callable[[list[K]], Coded]) -> Coded:
        self._runs = grown(self._runs, len(items))
        starts, lengths = self._runs.take(numbers, axis=0).T
        if np.count_nonzero(starts) < len(numbers):
            new = distinct(numbers[starts == 0])
            for start in range(0, len(new), ITEMS_AT_ONCE):
                some = new[start : start + ITEMS_AT_ONCE]
                self._add(some, *compute(list(map(items.__getitem__, some.tolist()))))
            starts, lengths = self._runs.take(numbers, axis=0).T
        return self._codes.take(ranges(starts, lengths)), lengths

    def _add(self, numbers: Ints, codes: Ints, lengths: Ints) -> None:
        start, self._used = self._used, self._used + len(codes)
        self._codes = grown(self._codes, self._used)
        self._codes[start : self._used] = codes
        self._runs[numbers] = np.column_stack([start + lengths.cumsum() - lengths, lengths])


class _Memo(Generic[K]):
    """The same for items that have no numbers yet."""

    def __init__(self, compute: Callable[[list[K]], Coded]) -> None:
        self.met, self._runs, self._compute = Keyed[K](), _Runs[K](), compute

    def __call__(self, items: list[K], spelt: Iterable[str]) -> Coded:
        """`spelt` has a text for each item, which no other item has."""
        keys = word_keys(spelt, int(SALT))
        numbers = self.met.numbers(keys, lambda rows: map(items.__getitem__, rows.tolist()))
        return self._runs.of(numbers, self.met.items, self._compute)


def _single(codes: list[int]) -> Coded:
    return np.array(codes, np.int32), np.ones(len(codes), np.int32)


def _replaced(coded: Coded, rows: Ints | list[int], others: Coded) -> Coded:
    """With other codes for the items in these rows."""
    (codes, lengths), lengths = coded, coded[1].copy()
    starts = lengths.cumsum() - lengths
    starts[rows], lengths[rows] = len(codes) + others[1].cumsum() - others[1], others[1]
    return np.append(codes, others[0]).take(ranges(starts, lengths)), lengths


def _grouped(coded: Coded, ends: Ints) -> Coded:
    """The items up to each of `ends` count as one."""
    return coded[0], np.diff(np.append(0, coded[1].cumsum())[ends], prepend=0)


class Coder:
    """Turns posts into word numbers and flags. Only what is new goes through the chain.

    A new chunk is cleaned and split into parts. A new part is cut into tokens, and those are normalised.
    Hold `lock` while using it, or adding to its `vocabulary`.
    """

    def __init__(self, steps: Chain, keeps_handles: bool) -> None:
        self.chain, self.lock, self._split = steps, threading.Lock(), Splitter(steps.as_typed)
        hidden = (END,) if keeps_handles else (END, MENTION, LINK)
        self._fixed_codes = {word.kind: RESERVED.index(word) << Flag.BITS for word in hidden}
        self._forms: FormTable | None = None
        self._start_again()

    def __call__(self, texts: Sequence[str]) -> tuple[Sequence[str], Ints, Ints]:
        """The posts' texts, and for all their tokens the numbers in `vocabulary` and the flags."""
        if is_too_much(len(self._of_part.met.items), self._characters):
            self._start_again()
        posts = self._split(texts)
        codes, _ = self._of_posts(posts)
        ids = np.right_shift(codes, Flag.BITS, dtype=np.intp)
        return posts.texts, ids, (codes & FLAG_MASK).astype(np.uint8)

    def spans(self, texts: Sequence[str], tokens: Ints) -> Ints:
        """Where some of the posts' tokens start and end. Only the chunks that hold one are traced."""
        posts = self._split(texts)
        ends = (lengths := self._of_posts(posts)[1]).cumsum()
        holders = ends.searchsorted(tokens, "right")
        # Counted from its chunk's end, so the last token is -1.
        back, chunks, found = tokens - ends[holders], posts.chunks.items, []
        pairs = -back * len(chunks) + posts.numbers[holders]
        _, firsts, of_token = np.unique(pairs, return_index=True, return_inverse=True)
        for number, size, place in np.column_stack([posts.numbers[holders], lengths[holders], back])[
            firsts
        ].tolist():
            chunk = chunks[number]
            if not number or (size == 1 and chunk.isalpha() and chunk.isascii()):
                found.append((0, len(chunk.strip())))  # an end, or one plain word
            else:
                found.append([piece[:2] for piece in self.chain.traced[chunk] for _ in piece.tokens][place])
        spans: Ints = np.array(found, int).reshape(-1, 2)[of_token] + posts.offsets()[holders, None]
        if posts.plain:
            rows, move = (
                posts.starts.searchsorted(holders, "right") - 1,
                cache(partial(plain_with_origins, as_typed=self.chain.as_typed)),
            )
            for at in np.array([text in posts.plain for text in posts])[rows].nonzero()[0].tolist():
                text, (start, end) = posts[rows[at]], spans[at]
                origins = posts.numbers[holders[at]] and move(text)[1]
                spans[at] = (origins[start][0], origins[end - 1][1]) if origins else len(text)
        return spans

    def compile(self, words: Iterable[str]) -> Arrays:
        """The table of these words' forms."""
        forms, fresh = forms_of(words, self.chain.language), Coder(self.chain, keeps_handles=False)
        coded = _Runs[str]().of(np.arange(len(forms)), forms, fresh._through_chain)
        return form_arrays(forms, coded, fresh.vocabulary.words)

    @cached_property
    def forms_file(self) -> Compiled | None:
        return forms_file(self.chain.language, self.chain.word_steps)

    def _start_again(self) -> None:
        self.vocabulary, self._characters = Vocabulary(), 0
        self._runs: WeakKeyDictionary[Chunks, _Runs[str]] = WeakKeyDictionary()
        self._of_part = _Memo(self._of_parts)
        self._of_table_word = _Runs[str]()
        # One for each place in the chain, since the words of hashtags repeat too.
        places = range(self.chain.length + 1)
        self._from_place = [_Memo[Token](partial(self._of_tokens, place=place)) for place in places]

    def _of_posts(self, posts: SplitTexts) -> Coded:
        runs = self._runs.get(posts.chunks) or self._runs.setdefault(posts.chunks, _Runs())
        return runs.of(posts.numbers, posts.chunks.items, self._of_chunks)

    @collector_paused()
    def _of_chunks(self, chunks: list[str]) -> Coded:
        if chunks[0] == POST_END:
            codes, lengths = self._of_chunks(chunks[1:]) if chunks[1:] else np.zeros((2, 0), int)
            return np.append(0, codes), np.append(1, lengths)
        parts = self.chain.parts("\n".join(map(self.chain.clean, chunks)) + "\n")
        is_end = np.frombuffer(bytes(map(eq, parts, repeat("\n"))), bool)
        return _grouped(self._of_part(parts, parts), is_end.nonzero()[0] + 1)

    def _of_parts(self, parts: list[str]) -> Coded:
        self._characters += sum(map(len, parts))
        if not (table := self._form_table()):
            return self._through_chain(parts)
        (codes, lengths), missing = table(parts)
        own, _ = self._of_table_word.of(codes >> Flag.BITS, table.words, self._of_table_words)
        others = self._through_chain(list(map(parts.__getitem__, missing.tolist())))
        return _replaced((own | codes & FLAG_MASK, lengths), missing, others)

    def _of_table_words(self, lines: list[str]) -> Coded:
        number, words = self.vocabulary.number, map(str.split, lines, repeat("\t"))
        return _single([number(text, base, int(kind)) << Flag.BITS for text, base, kind in words])

    def _form_table(self) -> FormTable | None:
        met = len(self._of_part.met.items)
        if self._forms is None and met >= WORTH_OPENING and (file := self.forms_file):
            arrays = file.read(SHIPPED_FORMS)
            if arrays is None and met >= WORTH_BUILDING and can_keep_tables():
                arrays = file.keep(self.compile(self.chain.language.dictionary.common))
            self._forms = FormTable(arrays) if arrays else None
        return self._forms

    def _through_chain(self, parts: list[str]) -> Coded:
        tokens, several = [], {}
        for part, pieces in zip(parts, map(self.chain.cut, parts), strict=True):
            match pieces if part != "\n" else ():
                case [(start, end, kind)]:
                    tokens.append(new_token(Token, (part[start:end], kind, 0, "")))
                case pieces:
                    several[len(tokens)] = [Token(part[start:end], kind) for start, end, kind in pieces]
                    tokens.append(NO_TOKEN)
        return self._forked(self._of_tokens(tokens, 0), 0, several)

    def _of_tokens(self, tokens: list[Token], place: int) -> Coded:
        fixed, number = self._fixed_codes, self.vocabulary.number
        forks = self.chain.advance(tokens, place)
        for row in chain.from_iterable(forks.values()):
            tokens[row] = NO_TOKEN
        codes = [
            fixed[kind]
            if kind in fixed
            else number(text, base or text, kind) << Flag.BITS | flags & FLAG_MASK
            for text, kind, flags, base in tokens
        ]
        coded = _single(codes)
        for after, several in forks.items():
            coded = self._forked(coded, after, several)
        return coded

    def _forked(self, coded: Coded, place: int, several: Mapping[int, Sequence[Token]]) -> Coded:
        """With the codes of the rows that became several tokens, which go on from `place`."""
        if not several:
            return coded
        tokens = list(chain.from_iterable(several.values()))
        found = self._from_place[place](tokens, map("%s %d %d %s".__mod__, tokens))
        return _replaced(coded, list(several), _grouped(found, np.cumsum(list(map(len, several.values())))))
