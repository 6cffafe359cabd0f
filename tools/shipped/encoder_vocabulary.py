"""Makes the encoder's word pieces small: fewer of them, and four bits for each value of their embeddings.

Both are done before fine-tuning, which leaves the embeddings as they are, so neither costs accuracy later.
"""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tweetsent_core.arrays import Floats
from tweetsent_core.packs.dictionary import wordfreq_zipfs

# The base model learned these beside our three, and wordfreq says which pieces they need.
OTHER_LANGUAGES = (
    "pt", "it", "fr", "de", "nl", "ca", "ro", "pl", "cs", "sk", "sl", "sv", "da", "nb", "fi", "hu", "lt",
    "lv", "tr", "ms", "vi", "ru", "uk", "bg", "el", "ar", "fa", "he", "hi", "ur", "ja", "ko", "zh",
)  # fmt: skip
MOST_PIECES = 62_000
# A piece that one of our languages uses this often, for each piece of text, is always kept.
OWN_RATE = 2e-6
LEVELS, LLOYD_ROUNDS = 16, 30


def kept_pieces(tokenizer: Tokenizer, sentences: Iterable[list[str]]) -> list[int]:
    """The special pieces, those of our languages' `sentences`, and then the commonest of the others'."""
    rates: Counter[int] = Counter()
    for texts in sentences:
        uses = Counter(piece for encoded in tokenizer.encode_batch(texts) for piece in encoded.ids)
        total = uses.total()
        rates.update({piece: 1 if n >= OWN_RATE * total else n / total for piece, n in uses.items()})
    for code in OTHER_LANGUAGES:
        zipfs = wordfreq_zipfs(code)
        for encoded, zipf in zip(tokenizer.encode_batch(list(zipfs)), zipfs.values(), strict=True):
            rates.update(dict.fromkeys(encoded.ids, 10 ** (zipf - 9)))
    rates.update(dict.fromkeys(tokenizer.get_added_tokens_decoder(), 1))
    return sorted(piece for piece, _ in rates.most_common(MOST_PIECES))


def cut_tokenizer(tokenizer: Tokenizer, kept: list[int]) -> str:
    data = json.loads(tokenizer.to_str())
    data["model"]["vocab"] = [data["model"]["vocab"][piece] for piece in kept]
    for token in data["added_tokens"]:
        token["id"] = kept.index(token["id"])
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class PackedEmbeddings(NamedTuple):
    """A value is its level, times its row's and its column's scale, plus its column's mean."""

    codes: NDArray[np.uint8]
    """Two values in each byte."""
    levels: Floats
    """The two levels of each byte."""
    row_scales: Floats
    column_scales: Floats
    column_means: Floats

    @classmethod
    def of(cls, embeddings: Floats) -> "PackedEmbeddings":
        means, column_scales = embeddings.mean(axis=0), embeddings.std(axis=0)
        values = (embeddings - means) / column_scales
        row_scales = np.sqrt((values**2).mean(axis=1, keepdims=True))
        values /= row_scales
        levels = _lloyd_levels(values[::20].ravel())
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, values).astype(np.uint8)
        pairs = levels[np.stack(np.divmod(np.arange(LEVELS**2), LEVELS), axis=1)]
        return cls(nearest[:, 0::2] * LEVELS + nearest[:, 1::2], pairs, row_scales, column_scales, means)

    def unpacked(self) -> Floats:
        values = self.levels[self.codes].reshape(len(self.codes), -1)
        found: Floats = values * self.row_scales * self.column_scales + self.column_means
        return found


def _lloyd_levels(values: Floats) -> Floats:
    """The levels that round `values` with the least squared error."""
    levels = np.linspace(-2.7, 2.7, LEVELS)
    for _ in range(LLOYD_ROUNDS):
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, values)
        levels = np.bincount(nearest, values) / np.bincount(nearest)
    return levels.astype(np.float32)
