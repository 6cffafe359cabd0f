"""Turns chunks into their tokens' codes. Most of a run's time goes here, on the chunks that are new."""

import struct
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice

from tweetsent_core.text.chain import Chain
from tweetsent_core.text.chunks import POST_END, is_too_much
from tweetsent_core.text.memo import Memo
from tweetsent_core.text.tokens import Flag, Token, new_token
from tweetsent_core.text.vocabulary import END, LINK, MENTION, RESERVED, Vocabulary

FLAG_MASK = (1 << Flag.BITS) - 1
_pack = struct.Struct("<i").pack
# No token's code is negative, so this one can stand between one chunk's codes and the next one's.
GAP = _pack(-1)
# Keeps the row of a token that became several, or none.
NO_TOKEN = Token(END.text, END.kind)


class Codes:
    """A token's code is its word's number and its flags, in four bytes."""

    def __init__(self, steps: Chain, keeps_handles: bool) -> None:
        self.vocabulary, self._chain, self._characters = Vocabulary(), steps, 0
        hidden = (END,) if keeps_handles else (END, MENTION, LINK)
        self._fixed_codes = {word.kind: _pack(RESERVED.index(word) << Flag.BITS) for word in hidden}
        self.of_chunks = Memo(self._of_chunks, {"": b"", POST_END: self._fixed_codes[END.kind]})
        self._of_part = Memo(self._of_parts, {"\n": GAP})
        # One for each place in the chain, since the words of hashtags repeat too.
        self._from_place: list[Memo[Token, bytes]] = [
            Memo(partial(self._of_tokens, place=place), {}) for place in range(len(steps) + 1)
        ]

    @property
    def is_full(self) -> bool:
        return is_too_much(len(self.of_chunks), self._characters)

    def _of_chunks(self, chunks: list[str]) -> list[bytes]:
        self._characters += sum(map(len, chunks))
        lines = "\n".join(map(self._chain.clean, chunks))
        return b"".join(self._of_part(self._chain.parts(lines))).split(GAP)

    def _of_parts(self, parts: list[str]) -> list[bytes]:
        tokens, several = [], {}
        for part, pieces in zip(parts, map(self._chain.cut, parts), strict=True):
            if type(pieces) is list and len(pieces) == 1:
                ((start, end, kind),) = pieces
                tokens.append(new_token(Token, (part[start:end], kind, 0, "")))
            else:
                several[len(tokens)] = [Token(part[start:end], kind) for start, end, kind in pieces]
                tokens.append(NO_TOKEN)
        codes = self._of_tokens(tokens, 0)
        self._fill_in(codes, 0, several)
        return codes

    def _of_tokens(self, given: list[Token], place: int) -> list[bytes]:
        tokens = given.copy()
        forks, fixed, number = (
            self._chain.advance(tokens, place),
            self._fixed_codes.get,
            self.vocabulary.number,
        )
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
