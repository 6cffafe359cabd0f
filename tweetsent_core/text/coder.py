"""Turns chunk numbers into word numbers. Only a chunk that is new goes through the normalizers."""

import struct
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent_core.arrays import Ints, distinct, grown, ranges
from tweetsent_core.io.compiled import Arrays, Compiled, can_keep_tables
from tweetsent_core.text.chain import Chain, is_too_much, plain_with_origins
from tweetsent_core.text.forms import SHIPPED_FORMS, FormTable, form_arrays, forms_file, forms_of
from tweetsent_core.text.tokens import Flag, Token, new_token
from tweetsent_core.text.vocabulary import (
    END,
    LINK,
    MENTION,
    RESERVED,
    Chunks,
    Splitter,
    SplitTexts,
    Vocabulary,
    collector_paused,
    new_items,
)

# Few enough to stay in the processor's cache from step to step.
KEYS_AT_ONCE = 1_000
# In chunks. Only a call this large gains by the table of forms. Building one takes about a second, and
# waits until this many have been read.
WORTH_OPENING, WORTH_BUILDING = 30_000, 1_000_000
# A token's *code* is its word's number and its flags, in four bytes. None is negative, so GAP can part them.
GAP = -1
_pack = struct.Struct("<i").pack
# Holds the row of a token that became several, or none.
NO_TOKEN = Token(END.text, END.kind)


class _Runs:
    """The codes of chunks end to end, and where those of each chunk are. Chunk 0 is the END token."""

    def __init__(self) -> None:
        self._codes, self._used = np.zeros(1, np.int32), 1
        # By chunk number. A run that ends at 0 is still to be worked out.
        self._ends, self.lengths = np.ones(1, np.int32), np.ones(1, np.int32)

    def of(self, posts: SplitTexts, compute: Callable[[list[str]], Ints]) -> Ints:
        """The codes of all the posts' tokens. `compute` gives those of new chunks, with a GAP after each."""
        numbers, chunks = posts.numbers, posts.chunks.items
        self._ends, self.lengths = grown(self._ends, len(chunks)), grown(self.lengths, len(chunks))
        if np.count_nonzero(ends := self._ends.take(numbers)) < len(numbers):
            new = distinct(numbers[ends == 0])
            with collector_paused():
                for start in range(0, len(new), KEYS_AT_ONCE):
                    some = new[start : start + KEYS_AT_ONCE]
                    self._add(some, compute(list(map(chunks.__getitem__, some.tolist()))))
            ends = self._ends.take(numbers)
        lengths = self.lengths.take(numbers)
        return self._codes.take(ranges(ends - lengths, lengths))

    def _add(self, numbers: Ints, codes: Ints) -> None:
        gaps, start = (codes == GAP).nonzero()[0], self._used
        self._used += len(codes)
        self._codes = grown(self._codes, self._used)
        self._codes[start : self._used] = codes
        self.lengths[numbers] = gaps - np.concatenate(([0], gaps[:-1] + 1))
        self._ends[numbers] = gaps + start


class Coder:
    """Turns posts into word numbers and flags. Only what is new goes through the chain.

    A new chunk is cleaned and split into parts. A part is looked up in the table of forms, or else cut into
    tokens, which are normalised. Hold `lock` while using it, or adding to its `vocabulary`.
    """

    def __init__(self, steps: Chain, keeps_handles: bool) -> None:
        self.chain, self.lock, self._split = steps, threading.Lock(), Splitter(steps.as_typed)
        hidden = (END,) if keeps_handles else (END, MENTION, LINK)
        self._fixed_codes = {word.kind: _pack(RESERVED.index(word) << Flag.BITS) for word in hidden}
        self._forms: FormTable | None = None
        self._chunks_read = 0
        self._start_again()

    def __call__(self, texts: Sequence[str]) -> tuple[Sequence[str], Ints, Ints]:
        """The posts' texts, and for all their tokens the numbers in `vocabulary` and the flags."""
        if is_too_much(len(self.vocabulary.words), self._characters):
            self._start_again()
        posts = self._split(texts)
        self._chunks_read += len(posts.numbers)
        if self._forms is None and len(posts.numbers) >= WORTH_OPENING:
            self._open_forms()
        codes = self._runs_for(posts).of(posts, self._of_chunks)
        ids = np.right_shift(codes, Flag.BITS, dtype=np.intp)
        return posts.texts, ids, (codes & Flag.MASK).astype(np.uint8)

    def spans(self, texts: Sequence[str], tokens: Ints) -> Ints:
        """Where some of the posts' tokens start and end. Only the chunks that hold one are traced."""
        posts = self._split(texts)
        (runs := self._runs_for(posts)).of(posts, self._of_chunks)
        ends = runs.lengths.take(posts.numbers).cumsum()
        holders = ends.searchsorted(tokens, "right")
        # Counted from its chunk's end, so the last token is -1.
        back, chunks, found = tokens - ends[holders], posts.chunks.items, []
        pairs, of_token = np.unique(-back * len(chunks) + posts.numbers[holders], return_inverse=True)
        for nth, chunk in zip(*(part.tolist() for part in np.divmod(pairs, len(chunks))), strict=True):
            if not chunk or (
                chunks[chunk].isalpha() and chunks[chunk].isascii() and runs.lengths[chunk] == 1
            ):
                found.append((0, len(chunks[chunk].strip())))  # an end, or one plain word
            else:
                found.append(
                    [piece[:2] for piece in self.chain.traced[chunks[chunk]] for _ in piece.tokens][-nth]
                )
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
        with collector_paused():
            return form_arrays(forms, fresh._through_chain(forms), fresh.vocabulary.words)

    @cached_property
    def forms_file(self) -> Compiled | None:
        return forms_file(self.chain.language, self.chain.word_steps)

    def _open_forms(self) -> None:
        if file := self.forms_file:
            arrays = file.read(SHIPPED_FORMS)
            if arrays is None and self._chunks_read >= WORTH_BUILDING and can_keep_tables():
                arrays = file.keep(self.compile(self.chain.language.dictionary.common))
            self._forms = FormTable(arrays) if arrays else None

    def _start_again(self) -> None:
        self.vocabulary, self._characters = Vocabulary(), 0
        self._runs: WeakKeyDictionary[Chunks, _Runs] = WeakKeyDictionary()
        # For each place in the chain, the codes of tokens that went on from there, as hashtags' words do.
        self._from_place: dict[int, dict[Token, bytes]] = defaultdict(dict)

    def _runs_for(self, posts: SplitTexts) -> _Runs:
        return self._runs.get(posts.chunks) or self._runs.setdefault(posts.chunks, _Runs())

    def _of_chunks(self, chunks: list[str]) -> Ints:
        parts = self.chain.parts("\n".join(map(self.chain.clean, chunks)) + "\n")
        codes = {"\n": _pack(GAP)}
        if self._forms:
            codes |= self._forms(new_items(parts, codes), self.vocabulary)
        codes.update(zip(new := new_items(parts, codes), self._through_chain(new), strict=True))
        return np.frombuffer(b"".join(map(codes.__getitem__, parts)), "<i4")

    def _through_chain(self, parts: list[str]) -> list[bytes]:
        self._characters += sum(map(len, parts))
        tokens, several = [], {}
        for part, pieces in zip(parts, map(self.chain.cut, parts), strict=True):
            match pieces:
                case [(start, end, kind)]:
                    tokens.append(new_token(Token, (part[start:end], kind, 0, "")))
                case _:
                    several[len(tokens)] = [Token(part[start:end], kind) for start, end, kind in pieces]
                    tokens.append(NO_TOKEN)
        codes = self._of_tokens(tokens, 0)
        self._fill_in(codes, 0, several)
        return codes

    def _of_tokens(self, given: list[Token], place: int) -> list[bytes]:
        tokens, fixed, number = given.copy(), self._fixed_codes.get, self.vocabulary.number
        forks = self.chain.advance(tokens, place)
        for row in chain.from_iterable(forks.values()):
            tokens[row] = NO_TOKEN
        codes = [
            fixed(kind) or _pack(number(text, base or text, kind) << Flag.BITS | flags & Flag.MASK)
            for text, kind, flags, base in tokens
        ]
        for after, several in forks.items():
            self._fill_in(codes, after, several)
        return codes

    def _fill_in(self, codes: list[bytes], place: int, several: Mapping[int, Sequence[Token]]) -> None:
        """The codes of the rows that became several tokens, which go on from `place`."""
        known = self._from_place[place]
        if new := new_items(chain.from_iterable(several.values()), known):
            known.update(zip(new, self._of_tokens(new, place), strict=True))
        for row, tokens in several.items():
            codes[row] = b"".join(map(known.__getitem__, tokens))
