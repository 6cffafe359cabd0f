"""The posts that the encoder is fine-tuned on: one shuffled mix, read once."""

import random
from itertools import cycle, islice

from tokenizers import Tokenizer

from tools.shipped.encoder_training import EncodedExample
from tools.shipped.mistyped import mistyped
from tools.shipped.sources import Example, Sources, fast_recipe
from tweetsent_core.labels import LABELS
from tweetsent_core.language import Language
from tweetsent_core.model.targets import naming_posts
from tweetsent_core.text.mentions import Target
from tweetsent_plugins.classifiers.multilingual import sentences

# Longer posts cost more than they teach. Reviews are the exception: they show how an opinion turns.
MOST_PIECES, MOST_PIECES_OF_A_REVIEW = 72, 128
# People capitalise each word of a heading, and a heading is short.
HEADING_WORDS, HEADING_SHARE, OTHER_HEADING_SHARE = 6, 0.25, 0.02
MISTYPED_SHARE = 0.1
# How many posts each source gives. A source that runs out starts again.
MIX = {
    "labels/en": 16_500,
    "labels/es": 29_000,
    "labels/id": 25_000,
    "labels/en-unsure": 3_800,
    "labels/es-unsure": 2_900,
    "labels/id-unsure": 3_700,
    "labels/en-customers": 6_200,
    "labels/es-customers": 11_900,
    "labels/id-customers": 11_500,
    "labels/en-parts": 3_300,
    "labels/es-parts": 3_300,
    "labels/id-parts": 3_300,
    "lexicon/en": 400,
    "lexicon/es": 400,
    "lexicon/id": 400,
    "labels/en-written": 4_500,
    "labels/es-written": 4_000,
    "labels/id-written": 4_000,
    "labels/xx-written": 3_000,
    "labels/es-targets": 2_400,
    "labels/id-targets": 2_600,
    "addressed/en": 700,
    "addressed/es": 1_200,
    "addressed/id": 900,
    "reviews/en": 1_800,
    "reviews/es": 2_000,
    "reviews/id": 2_200,
    "en/semeval-all-train": 17_500,
    "en/dynasent1-train": 7_000,
    "en/goemotions-train": 2_000,
    "id/smsa-train": 5_000,
    "targets/en-semeval-train": 4_000,
    "targets/en-mams-train": 5_000,
    "targets/en-news-train": 3_000,
}


def encoded_examples(sources: Sources, tokenizer: Tokenizer) -> list[EncodedExample]:
    found: list[EncodedExample] = []
    for name, count in MIX.items():
        is_ours = name.startswith(("labels/", "addressed/"))
        examples = _shuffled(sources.examples(name), even_classes=not is_ours)[: 2 * count]
        analyzer = fast_recipe(examples[0].lang).analyzer
        texts = _varied(examples, analyzer.language)
        naming = naming_posts(analyzer.language, texts, [Target(example.target) for example in examples])
        texts = [naming[row].marked() if row in naming else text for row, text in enumerate(texts)]
        encoded = tokenizer.encode_batch(sentences(analyzer(texts)))
        most = MOST_PIECES_OF_A_REVIEW if name.startswith("reviews/") else MOST_PIECES
        short = [
            EncodedExample(pieces.ids, LABELS.index(example.label), int(row in naming))
            for row, (example, pieces) in enumerate(zip(examples, encoded, strict=True))
            if len(pieces) <= most and (row in naming or not example.target)
        ]
        found += islice(cycle(short), count)
    return found


def _varied(examples: list[Example], language: Language) -> list[str]:
    """The texts, some as headings and some with typing slips. One with a target stays as it is."""
    chance, texts = random.Random(0), [example.text for example in examples]
    plain = [row for row, example in enumerate(examples) if not example.target]
    rows = [row for row in plain if chance.random() < MISTYPED_SHARE]
    for row, text in zip(rows, mistyped([texts[row] for row in rows], language), strict=True):
        texts[row] = text
    for row in plain:
        words = texts[row].split()
        if chance.random() < (HEADING_SHARE if len(words) <= HEADING_WORDS else OTHER_HEADING_SHARE):
            texts[row] = " ".join(word if "://" in word else word[0].upper() + word[1:] for word in words)
    return texts


def _shuffled(examples: list[Example], even_classes: bool) -> list[Example]:
    """With `even_classes` the classes take turns: a public set's balance only tells how it was collected."""
    random.Random(0).shuffle(examples)
    if not even_classes:
        return examples
    turns = {label: iter(range(len(examples))) for label in LABELS}
    return sorted(examples, key=lambda example: next(turns[example.label]))
