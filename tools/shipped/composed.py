"""Made-up posts that keep a model to what the rules get right."""

from collections.abc import Iterator

import numpy as np

from tools.shipped.sources import Example
from tweetsent_core.arrays import Floats
from tweetsent_core.model.model import Model
from tweetsent_core.recipe import Recipe


def composed(recipe: Recipe, known: list[Example], count: int) -> tuple[list[str], Floats]:
    """Short neutral posts with a lexicon term, a negated one, a contrast or an emoji put in, labelled by
    the rules. Real labels hold too few of these for a model to keep what the rules get right."""
    rules, tables, random = Model(recipe.analyzer), recipe.analyzer.language.tables, np.random.default_rng(0)
    neutral = [example.text for example in known if example.label == "neutral"]
    scored = recipe.analyzer(neutral).scored
    plain = [neutral[row] for row in (scored.sum(np.abs(scored.values)) == 0).nonzero()[0]]
    lexicon, zipf = recipe.analyzer.language.lexicon, recipe.analyzer.language.dictionary.zipf

    def picks(terms: list[str], power: float) -> Iterator[str]:
        """Commoner terms come up more often."""
        odds = 10 ** (power * np.array([min(map(zipf, term.split())) - term.count(" ") for term in terms]))
        yield from random.choice(terms, 3 * count, p=odds / odds.sum()).tolist()

    symbols = tables.emoji.keys() | tables.emoticons.keys()
    clear = (np.abs(lexicon.score) >= 1) | (lexicon.when_negated <= -1)
    terms = [lexicon.terms[entry] for entry in clear.nonzero()[0]]
    word, symbol = (
        picks([t for t in terms if t not in symbols], 0.4),
        picks([t for t in terms if t in symbols], 0),
    )
    bad_word = picks([t for t in terms if t not in symbols and lexicon.score[lexicon.index[t]] < 0], 0.6)
    negator, contrast = picks(list(tables.negators), 1), picks(list(tables.contrasts), 1)
    any_negator = picks(list(tables.negators), 0.5)
    phrases = (term for term in lexicon.index if " " in term and term not in tables.negators)
    with_negator = picks(
        [term for term in phrases if not tables.negators.keys().isdisjoint(term.split())], 0.4
    )

    def filler() -> str:
        words = plain[random.integers(len(plain))].split()
        return " ".join(words[random.integers(len(words)) :][: random.integers(5)])

    shapes = [
        lambda: f"{filler()} {next(word)} {filler()}",
        lambda: f"{filler()} {next(negator)} {next(word)} {filler()}",
        lambda: f"{filler()} {next(any_negator)} {next(bad_word)} {filler()}",
        lambda: f"{filler()} {next(word)} {next(contrast)} {filler()} {next(word)}",
        lambda: f"{filler()} {filler()} {next(symbol)}",
        lambda: f"{filler()} {filler()} {filler()}",
        lambda: f"{filler()} {filler()}",
        lambda: f"{filler()} {next(with_negator)}",
        lambda: f"{filler()} {random.integers(10**6)}",
    ]
    posts = (shapes[number % len(shapes)]() + random.choice(["", "."]) for number in range(count))
    texts = [text for text in posts if text.strip()]
    sharpened = rules.predict(texts).probabilities ** 4
    return texts, sharpened / sharpened.sum(axis=1, keepdims=True)
