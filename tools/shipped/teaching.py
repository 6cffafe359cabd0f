"""What the encoder gives a fast model: labels for pool posts, and a vector for each word."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tools.shipped.fast import reduced
from tools.shipped.sources import Sources, fast_recipe, key_of
from tweetsent_core.arrays import Floats
from tweetsent_core.text.tokens import Kind
from tweetsent_plugins.classifiers.multilingual import SMALL_ENCODER, Multilingual, network

POSTS_PER_CHECKPOINT = 5_000
# A long post costs the encoder much and tells a linear model little about any one word.
LONGEST_TAUGHT = 180
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n+")
MOST_WORDS, WORDS_FROM_POSTS = 30_000, 120_000


def drawn_posts(sources: Sources, lang: str, count: int, known: set[str]) -> list[str]:
    """The pools take turns, so a smaller `count` gives the start of a larger one's list."""
    random, turns = np.random.default_rng(0), list[tuple[float, str]]()
    for pool in sources.pools(lang).values():
        texts = [text for text in pool if 0 < len(text.strip()) <= LONGEST_TAUGHT and text not in known]
        # A pool's share goes by the root of its size.
        turns += zip(random.permutation(len(texts)) / len(texts) ** 0.5, texts, strict=True)
    return [text for _, text in sorted(turns)[:count]]


def review_sentences(sources: Sources, lang: str, count: int) -> list[str]:
    """A review's stars don't say which of its sentences complain, but the encoder can."""
    reviews = sources.pools(lang)["pool-reviews.csv.gz"]
    found = sorted(
        {part for text in reviews for part in SENTENCE_BREAK.split(text) if 20 < len(part) <= LONGEST_TAUGHT}
    )
    return [found[row] for row in np.random.default_rng(0).permutation(len(found))[:count]]


def encoded_posts(lang: str, texts: list[str], stem: Path) -> Floats:
    return _resumed(lambda part: Multilingual().vectors(fast_recipe(lang).analyzer(part)), texts, stem)


def word_vectors(sources: Sources, lang: str, stem: Path) -> dict[str, Floats]:
    """For the pools' commonest dictionary words, from the small encoder, which reads a lone word better."""
    analyzer = fast_recipe(lang).analyzer
    batch = analyzer(drawn_posts(sources, lang, WORDS_FROM_POSTS, set()))
    uses: Counter[str] = Counter()
    for word, count in zip(batch.vocabulary.words, np.bincount(batch.ids).tolist(), strict=False):
        if count and word.kind == Kind.WORD and analyzer.language.dictionary.any_zipf(word.text):
            uses[word.text] += count
    words = sorted(uses, key=lambda word: (-uses[word], word))[:MOST_WORDS]
    return dict(zip(words, reduced(_resumed(network(SMALL_ENCODER).vectors, words, stem)), strict=True))


def _resumed(encode: Callable[[list[str]], Floats], texts: list[str], stem: Path) -> Floats:
    parts = []
    for start in range(0, len(texts), POSTS_PER_CHECKPOINT):
        part = texts[start : start + POSTS_PER_CHECKPOINT]
        file = stem.with_name(f"{stem.name}-{key_of(repr(part))}.npy")
        if not file.exists():
            np.save(unfinished := file.with_suffix(".unfinished.npy"), encode(part).astype(np.float16))
            unfinished.replace(file)
        parts.append(np.load(file))
    found: Floats = np.concatenate(parts).astype(np.float32)
    return found
