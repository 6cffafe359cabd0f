"""Turns chunks into their tokens' codes. Most of a run's time goes here, on the chunks that are new."""

import struct
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice
from weakref import WeakKeyDictionary

import numpy as np

from tweetsent_core.arrays import Ints, distinct, grown, ranges
from tweetsent_core.text.chain import Chain
from tweetsent_core.text.chunks import Chunks, SplitTexts, is_too_much
from tweetsent_core.text.memo import KEYS_AT_ONCE, Memo
from tweetsent_core.text.tokens import Flag, Token, new_token
from tweetsent_core.text.vocabulary import END, LINK, MENTION, RESERVED, Vocabulary

FLAG_MASK = (1 << Flag.BITS) - 1
_pack = struct.Struct("<i").pack
# No token's code is negative, so this one can stand between one chunk's codes and the next one's.
GAP = -1
# Keeps the row of a token that became several, or none.
NO_TOKEN = Token(END.text, END.kind)


class _Runs:
    """The codes of chunks end to end, and where those of each chunk are. Chunk 0 is the END token."""

    def __init__(self) -> None:
        self._codes, self._used = np.zeros(1, np.int32), 1
        # By chunk number. A run that ends at 0 is still to be worked out.
        self._ends, self._lengths = np.ones(1, np.int32), np.ones(1, np.int32)

    def missing(self, numbers: Ints, chunks: int) -> Ints:
        """Which of these have no codes yet, out of so many `chunks`."""
        self._ends, self._lengths = grown(self._ends, chunks), grown(self._lengths, chunks)
        found: Ints = numbers[self._ends.take(numbers) == 0]
        return distinct(found) if len(found) > 1 else found

    def add(self, numbers: Ints, codes: Ints) -> None:
        """A GAP follows each chunk's codes."""
        gaps, start = (codes == GAP).nonzero()[0], self._used
        self._used += len(codes)
        self._codes = grown(self._codes, self._used)
        self._codes[start : self._used] = codes
        self._lengths[numbers] = gaps - np.concatenate(([0], gaps[:-1] + 1))
        self._ends[numbers] = gaps + start

    def of(self, numbers: Ints) -> Ints:
        lengths = self._lengths.take(numbers)
        return self._codes.take(ranges(self._ends.take(numbers) - lengths, lengths))


class Codes:
    """A token's code is its word's number and its flags, in four bytes.

    A new chunk is cleaned and split into parts. A new part is cut into tokens, and those are normalised.
    """

    def __init__(self, steps: Chain, keeps_handles: bool) -> None:
        self.vocabulary, self._chain, self._characters = Vocabulary(), steps, 0
        hidden = (END,) if keeps_handles else (END, MENTION, LINK)
        self._fixed_codes = {word.kind: _pack(RESERVED.index(word) << Flag.BITS) for word in hidden}
        self._runs: WeakKeyDictionary[Chunks, _Runs] = WeakKeyDictionary()
        self._of_part = Memo(self._of_parts, {"\n": _pack(GAP)})
        # One for each place in the chain, since the words of hashtags repeat too.
        self._from_place: list[Memo[Token, bytes]] = [
            Memo(partial(self._of_tokens, place=place), {}) for place in range(steps.length + 1)
        ]

    @property
    def is_full(self) -> bool:
        return is_too_much(len(self._of_part), self._characters)

    def __call__(self, posts: SplitTexts) -> Ints:
        """The codes of all the posts' tokens."""
        runs, chunks = self._runs.get(posts.chunks), posts.chunks.items
        if runs is None:
            runs = self._runs[posts.chunks] = _Runs()
        new = runs.missing(posts.numbers, len(chunks))
        for start in range(0, len(new), KEYS_AT_ONCE):
            some = new[start : start + KEYS_AT_ONCE]
            runs.add(some, self._of_chunks(list(map(chunks.__getitem__, some.tolist()))))
        return runs.of(posts.numbers)

    def _of_chunks(self, chunks: list[str]) -> Ints:
        clean = self._chain.clean
        lines = "\n".join([chunk and clean(chunk) for chunk in chunks]) + "\n"
        return np.frombuffer(b"".join(self._of_part(self._chain.parts(lines))), "<i4")

    def _of_parts(self, parts: list[str]) -> list[bytes]:
        self._characters += sum(map(len, parts))
        tokens, several = [], {}
        for part, pieces in zip(parts, map(self._chain.cut, parts), strict=True):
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
        forks = self._chain.advance(tokens, place)
        for row in chain.from_iterable(forks.values()):
            tokens[row] = NO_TOKEN
        codes = [
            fixed(kind) or _pack(number(text, base or text, kind) << Flag.BITS | flags & FLAG_MASK)
            for text, kind, flags, base in tokens
        ]
        for after, several in forks.items():
            self._fill_in(codes, after, several)
        return codes

    def _fill_in(self, codes: list[bytes], place: int, several: Mapping[int, Sequence[Token]]) -> None:
        """The codes of the rows that became several tokens, which go on from `place`."""
        found = iter(self._from_place[place](list(chain.from_iterable(several.values()))))
        for row, tokens in several.items():
            codes[row] = b"".join(islice(found, len(tokens)))
