"""Made-up posts that keep a model to what the rules get right."""

from collections.abc import Iterator

import numpy as np

from tools.shipped.sources import Example
from tweetsent_core.arrays import Floats
from tweetsent_core.model.model import Model
from tweetsent_core.recipe import Recipe

LONGEST_CONTRASTED = 50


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


def contrasted(recipe: Recipe, texts: list[str], labels: Floats, count: int) -> tuple[list[str], Floats]:
    """Two short posts of opposite feeling with a contrast between them, labelled as the second.

    Reviews with four stars often end on "but" and a complaint, and would teach that the first half wins.
    """
    language, random = recipe.analyzer.language, np.random.default_rng(0)
    short = [row for row, text in enumerate(texts) if len(text) <= LONGEST_CONTRASTED]
    totals = recipe.analyzer([texts[row] for row in short]).scored.totals
    classes = labels[short].argmax(axis=1)
    negative, positive = (
        [texts[short[n]].rstrip(".!? ") for n in ((classes == label) & (totals * sign > 1)).nonzero()[0]]
        for label, sign in ((0, -1), (2, 1))
    )
    words = list(language.tables.contrasts)
    odds = 10 ** np.array([min(map(language.dictionary.zipf, w.split())) - w.count(" ") for w in words])
    ends_well = np.arange(count) % 2 == 1
    halves = zip(random.choice(negative, count), random.choice(positive, count), ends_well, strict=True)
    posts = [
        f"{bad if is_good else good} {word} {(good if is_good else bad).lower()}"
        for (bad, good, is_good), word in zip(
            halves, random.choice(words, count, p=odds / odds.sum()), strict=True
        )
    ]
    return posts, np.where(ends_well[:, None], [0.05, 0.1, 0.85], [0.85, 0.1, 0.05])
